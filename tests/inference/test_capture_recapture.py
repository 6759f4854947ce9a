"""Population sizes against R's glm."""

import json
from pathlib import Path

import pytest

import loglin_teach as ll

FROM_R = json.loads((Path(__file__).parent.parent / "reference" / "capture.json").read_bytes())


@pytest.mark.parametrize("study", FROM_R)
def test_the_size_and_its_profile_limits(study):
    r = FROM_R[study]
    table = ll.Table(r["counts"], {name: ["no", "yes"] for name in r["lists"]})
    result = ll.population_size(table, r["model"])
    assert [result.estimate, result.lower, result.upper] == pytest.approx(r["size"], rel=1e-6)
    assert [result.fit.g2, result.fit.df] == pytest.approx(r["fit"], rel=1e-6)
