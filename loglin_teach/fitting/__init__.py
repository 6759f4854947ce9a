"""Maximum likelihood fits of log-linear models. This is the part to open after chapter 3.

Read it in this order:

1. ``margins.py``: summing a table down to a margin.
2. ``closed_form.py``: models whose expected counts are a product of margins.
3. ``ipf.py``: iterative proportional fitting, for any hierarchical model.
4. ``newton.py``, then ``poisson.py``: Newton's method, for any design matrix.
5. ``goodness.py``, ``chi_square.py`` and ``likelihood_ratio.py``: G², AIC, BIC and tests.
6. ``estimate.py``, which chooses among the methods, and ``fit.py``, which is what ``ll.fit`` returns.

After chapter 7, ``rc.py`` fits estimated scores. After chapter 9, ``facial_set.py`` and
``degrees_of_freedom.py`` deal with zeros. ``survey.py`` allows for a sample's design, and nothing in
``speed`` changes an answer.
"""
