"""Other engines' frames give the table that pandas' own grouping does."""

import numpy as np
import pandas as pd
import pytest

import loglin_teach as ll

pytestmark = pytest.mark.filterwarnings("error:Dask support")


@pytest.fixture(scope="module", params=["polars", "lazy", "duckdb", "dask"])
def engine(request):
    if request.param == "duckdb":
        yield pytest.importorskip("duckdb").connect().from_df
    elif request.param == "dask":
        distributed, dd = pytest.importorskip("distributed"), pytest.importorskip("dask.dataframe")
        options = {"n_workers": 2, "threads_per_worker": 1, "processes": False, "dashboard_address": None}
        with (
            distributed.LocalCluster(host="127.0.0.1", protocol="tcp://", **options) as cluster,
            distributed.Client(cluster),
        ):
            yield lambda frame: dd.from_pandas(frame, npartitions=3)
    else:
        convert = pytest.importorskip("polars").from_pandas
        yield (lambda frame: convert(frame).lazy()) if request.param == "lazy" else convert


@pytest.fixture(scope="module")
def frame():
    random, n = np.random.default_rng(0), 3000
    return pd.DataFrame(
        {
            "pet name": random.choice(np.array(["dog", " cat", "cat", "NA", "", None], dtype=object), n),
            "code": random.choice([10, 2, 1], n),
            "x": np.where(random.random(n) < 0.1, np.nan, random.normal(size=n)),
            "w": random.random(n),
            "years": random.integers(1, 9, n),
        }
    )


def test_counts_weights_and_exposure(engine, frame):
    pets = frame["pet name"].str.strip().replace("", None)
    groups = frame.groupby([pets, "code"])
    table = ll.tabulate(engine(frame), ["pet name", "code"])
    assert table.levels == {"pet name": ("NA", "cat", "dog"), "code": ("1", "2", "10")}
    assert table.counts.ravel().tolist() == groups.size().tolist()
    assert (table.dropped, table.ordered) == (pets.isna().sum(), {"code"})
    table = ll.tabulate(engine(frame), ["pet name", "code"], "w", "years")
    np.testing.assert_allclose(table.counts.ravel(), groups.w.sum())
    np.testing.assert_allclose(table.exposure.ravel(), groups.years.sum())


@pytest.mark.parametrize("how", [[-1, 0.5], 3, ("width", 3), ("cluster", 3)])
def test_bins(engine, frame, how):
    table = ll.tabulate(engine(frame), ["x"], bins={"x": how})
    cuts = [float(level.split()[0]) for level in table.levels["x"][1:]]
    assert table.counts.tolist() == np.histogram(frame.x.dropna(), [-9, *cuts, 9])[0].tolist()
    assert table.dropped == frame.x.isna().sum()
    assert table == ll.tabulate(frame, ["x"], bins={"x": how})


def test_refusals(engine, frame):
    with pytest.raises(ll.LoglinError, match="continuous"):
        ll.tabulate(engine(frame), ["x"])
    wide = pd.DataFrame({name: np.arange(90) for name in "abcd"})
    with pytest.raises(ll.LoglinError, match="cells"):
        ll.tabulate(engine(wide))
    for bad, message in (-1, "negative"), (None, "missing"):
        with pytest.raises(ll.LoglinError, match=message):
            ll.tabulate(engine(pd.DataFrame({"a": [*"xxy"], "n": [5, bad, 2]})))


def test_dask_without_narwhals_support_names_the_plug_in(monkeypatch):
    frame = pytest.importorskip("dask.dataframe").from_pandas(pd.DataFrame({"a": [*"xy"]}))
    monkeypatch.setattr("narwhals.stable.v2.from_native", lambda frame, **_: frame)
    with pytest.raises(ll.LoglinError, match="pip install narwhals-dask"):
        ll.tabulate(frame)


def test_declared_order_is_kept():
    pl = pytest.importorskip("polars")
    sizes = pl.Series(["large", "small", None], dtype=pl.Enum(["small", "medium", "large"]))
    table = ll.tabulate(pl.DataFrame({"size": sizes, "sold": [True, False, True]}))
    assert table.levels == {"size": ("small", "medium", "large"), "sold": ("False", "True")}
    assert (table.counts.tolist(), table.dropped) == ([[1, 0], [0, 0], [0, 1]], 1)
    assert "size" in table.ordered


def test_an_engine_that_lacks_a_package_says_so(monkeypatch):
    def lacking(*_, **__):
        raise ModuleNotFoundError("No module named 'pyarrow'")

    monkeypatch.setattr("narwhals.stable.v2.from_native", lacking)
    with pytest.raises(ll.LoglinError, match=r"missing or too old.*pyarrow"):
        ll.tabulate(object())
