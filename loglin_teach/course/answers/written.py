"""Hints for the exercises that are answered in words."""

HINTS = {
    "1.7": ["A strip's thickness is a total. Would it change if class made no difference to survival?"],
    "2.7": ["What is 3.5 a ratio of? And did anyone assign the shapes at random?"],
    "3.7": ["One odds ratio compares applicants to the same department. What does the other mix in?"],
    "4.6": ["With the interaction in the model, those coefficients describe one temperature only."],
    "5.7": ["Compare the two sample sizes, and then the shares of cases misplaced."],
    "6.6": ["Ask of each study whether it has one response, and whether any variable is a measurement."],
    "7.7": ["Which men does each model's strength describe? Look at how many stay on the diagonal."],
    "8.7": ["The test asks whether the probabilities are right. What if none of them is above a half?"],
    "9.7": ["Look at the class × age margin. What must a model that matches it expect for crew children?"],
    "10.6": ["Start with ll.widgets.upload(), and write down the model that you expect before you click."],
}
