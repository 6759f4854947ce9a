"""What a reader must be told about a test, in the words that every result uses."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..tables.survey_design import SurveyDesign

SPARSE = "Some expected counts are too small for the chi-square approximation, so p-values are rough."
FRACTIONAL = (
    "The counts are not whole, so p-values are those of a simple random sample of their total. For a "
    "survey, make the table from its rows with weights=."
)
ZEROS = (
    "Zeros force some expected counts to 0. A model's df counts only the other cells; AIC, BIC and Δdf "
    "count parameters."
)


def survey_note(design: "SurveyDesign") -> str:
    """That a survey's design has been allowed for."""
    return f"Tests have the Rao-Scott correction for the survey's design ({design.description})."
