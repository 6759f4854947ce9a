"""R's own data sets come back as R's tables, at once or by one of the answers that are offered."""

import json
import re
import tarfile
from collections import Counter

import pytest
from answering import readings
from paths import ROOT

import loglin_teach as ll
from loglin_teach.errors import AmbiguityError
from loglin_teach.tables.labelled import label

with tarfile.open(ROOT / "tests" / "reference" / "data_sets.tar.xz") as archive:
    FILES = {member.name: archive.extractfile(member).read() for member in archive}
SETS = json.loads(FILES["answers.json"])
COUNTED = [name for name in SETS if SETS[name]["count"]]


def cells_of(table):
    frame = table.rename({name: f"v {name}" for name in table.variables}).to_frame()
    return {tuple(map(str, row[:-1])): row[-1] for row in frame.itertuples(index=False) if row[-1]}


def r_name(text):
    return re.sub(r"^(?=\d)", "X", re.sub(r"\W", ".", text))


def cells_in_r(data, variables):
    cells = Counter()
    for *labels, count in zip(*(data["cells"][name] for name in [*variables, data["count"]]), strict=True):
        if None not in labels and count:
            cells[tuple(label(each).strip() for each in labels)] += count
    return cells


@pytest.mark.parametrize("kind", ["csv", "rds"])
@pytest.mark.parametrize("name", COUNTED)
def test_a_table_comes_back_as_it_is_in_r(name, kind):
    data = SETS[name]
    variables = [column for column in data["cells"] if column != data["count"]]
    right = cells_in_r(data, variables)
    tables = list(readings(FILES[f"{name}.{kind}"]))
    if kind == "csv" and data["array"] and len(variables) > 2 and len(tables[0].variables) == 2:
        # write.csv flattens a plain array, and joins the labels of its later variables with a dot.
        right = {(first, r_name(".".join(rest))): count for (first, *rest), count in right.items()}
    assert right in [cells_of(table) for table in tables]
    if kind == "rds" and data["array"]:
        assert [list(levels) for levels in tables[0].levels.values()] == list(data["levels"].values())


@pytest.mark.parametrize("kind", ["csv", "rds"])
@pytest.mark.parametrize("name", sorted(set(SETS) - set(COUNTED)))
def test_two_quantities_are_never_read_without_a_question(name, kind):
    with pytest.raises(AmbiguityError):
        ll.read_table(FILES[f"{name}.{kind}"])


@pytest.mark.parametrize("kind", ["csv", "rds"])
@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("Insurance", {"count": "Claims", "exposure": "Holders"}),
        ("ships", {"count": "incidents", "exposure": "service"}),
        ("eagles", {"count": "n", "successes": "y"}),
        ("menarche", {"count": "Total", "successes": "Menarche"}),
        ("snails", {"count": "N", "successes": "Deaths"}),
    ],
)
def test_rates_and_trials_are_offered(name, answer, kind):
    with pytest.raises(AmbiguityError) as raised:
        ll.read_table(FILES[f"{name}.{kind}"])
    assert answer in raised.value.answers.values()
    table = ll.read_table(FILES[f"{name}.{kind}"], **answer)
    assert table.n == sum(SETS[name]["cells"][answer["count"]])
    if "successes" in answer:
        assert table.margin(answer["successes"])["yes"] == sum(SETS[name]["cells"][answer["successes"]])


def test_other_things_that_r_saves():
    for file in "flat.rds", "printed.txt":
        table = ll.read_table(FILES[file])
        assert table.variables == ("Class", "Sex", "Age", "Survived")
        assert (table.n, table["Crew", "Male", "Adult", "No"]) == (2201, 670)
    unnamed = ll.read_table(FILES["unnamed.rds"])
    assert (unnamed.levels, unnamed.n) == ({"row": ("a", "b"), "column": ("1", "2")}, 3)
    table = ll.read_table(FILES["na.rds"])
    assert (cells_of(table), table.dropped) == ({("small", "NA"): 1}, 2)
    assert table.levels["size"] == ("small", "groß")
    with pytest.raises(AmbiguityError, match="sheet='UCBAdmissions'"):
        ll.read_table(FILES["two.rda"])
    assert ll.read_table(FILES["two.rda"], sheet="UCBAdmissions").n == 4526
    with pytest.raises(ll.LoglinError, match="R file"):
        ll.read_table(FILES["model.rds"])
