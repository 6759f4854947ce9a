"""Weka's ARFF files."""

import re

import arff
import pandas as pd

from ..errors import TableError

SIGN = re.compile(r"^[ \t]*@attribute\s", re.IGNORECASE | re.MULTILINE)
# The library knows no dates, cuts the fraction off an "integer", and wants a space after each keyword.
RESPELLINGS = {
    r"^[ \t]*(@attribute|@relation)\s+": r"\1 ",
    r"""^(@attribute (?:'.*?'|".*?"|\S+))\s+date\b.*""": r"\1 string",
    r"""^(@attribute (?:'.*?'|".*?"|\S+))\s+(?:integer|real|numeric)\b.*""": r"\1 numeric",
}


def arff_rows(text: str) -> pd.DataFrame:
    """The cases, with each nominal attribute as a categorical in its declared order."""
    header, *data = re.split(r"(?im)^(?=[ \t]*@data)", text, maxsplit=1)
    for old, new in RESPELLINGS.items():
        header = re.sub(old, new, header, flags=re.IGNORECASE | re.MULTILINE)
    try:
        content = arff.loads("".join([header, *data]), encode_nominal=True)
    except (arff.ArffException, ValueError, IndexError) as error:
        # The library's own str() fails where the file's text has a "%".
        why = (getattr(error, "message", "") or str(error)).replace("%d", str(getattr(error, "line", "")))
        raise TableError(f"This is not valid ARFF: {why[:300]} Correct the file.") from None
    frame = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    for name, kind in content["attributes"]:
        if isinstance(kind, list):
            if None in kind or len(set(kind)) < len(kind):
                raise TableError(f"{name!r} declares a level that is blank or repeated. Correct the file.")
            codes = frame[name].astype(float).fillna(-1).astype(int)
            frame[name] = pd.Categorical.from_codes(codes, kind, ordered=True)
        elif kind != "STRING":
            frame[name] = frame[name].astype(float)
    return frame
