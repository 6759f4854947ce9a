"""Remake the invented and resampled files of this folder: ``python data/recipes.py``."""

from pathlib import Path

import numpy as np
import pandas as pd

import loglin_teach as ll


def diamond_colours() -> pd.DataFrame:
    """Colour decides the sale and goes with shape, so shape seems to matter though it does not."""
    mix = np.array([[0.38, 0.12], [0.14, 0.36]])  # shape × colour
    sold = np.array([[0.7, 0.3], [0.25, 0.75]])  # colour × outcome
    counts = np.random.default_rng(3).multinomial(800, (mix[:, :, None] * sold).ravel())
    levels = {"shape": ["round", "oval"], "colour": ["white", "tinted"], "outcome": ["sold", "not sold"]}
    return ll.Table(counts, levels).to_frame()


def customers() -> pd.DataFrame:
    """Segment sways the product; churn follows tenure and a poor match of the two. Region is noise."""
    random, n = np.random.default_rng(10), 3000
    segment = random.choice(2, n, p=[0.6, 0.4])
    mix = np.array([[0.5, 0.3, 0.2], [0.2, 0.35, 0.45]])  # segment × product
    product = (random.random((n, 1)) > mix.cumsum(1)[segment]).sum(1)
    months = np.ceil(random.gamma(1.6, 14, n)).astype(int)
    mismatch = np.array([[0, 0, 1.1], [1.3, 0, 0]])
    log_odds = -1.7 + mismatch[segment, product] + 1.6 * np.exp(-months / 9)
    left = random.random(n) < 1 / (1 + np.exp(-log_odds))
    return pd.DataFrame(
        {
            "customer_id": [f"C{i:04d}" for i in range(1, n + 1)],
            "segment": np.array(["home", "business"])[segment],
            "product": np.array(["basic", "plus", "pro"])[product],
            "region": random.choice(["north", "south"], n),
            "months": months,
            "churn": np.where(left, "yes", "no"),
        }
    )


def baskets() -> pd.DataFrame:
    """Each item's chance depends on at most one other, so the true links are known."""
    random, n = np.random.default_rng(11), 1500
    # item: (the item it follows, its chance without that item, its chance with it)
    rules = {
        "bread": ("", 0.45, 0),
        "butter": ("bread", 0.1, 0.45),
        "jam": ("bread", 0.05, 0.3),
        "pasta": ("", 0.25, 0),
        "sauce": ("pasta", 0.05, 0.65),
        "parmesan": ("sauce", 0.04, 0.4),
        "coffee": ("", 0.3, 0),
        "tea": ("coffee", 0.3, 0.08),
        "apples": ("", 0.5, 0),
        "soap": ("", 0.15, 0),
    }
    bought: dict[str, np.ndarray] = {}
    for item, (leader, without, with_it) in rules.items():
        bought[item] = random.random(n) < np.where(bought.get(leader, False), with_it, without)
    basket, item_number = np.nonzero(np.column_stack(list(bought.values())))
    return pd.DataFrame({"basket": basket + 1, "item": np.array(list(rules))[item_number]})


def wheat_yields() -> pd.DataFrame:
    """Tonnes a hectare: a variety's effect plus a field's, plus normal noise."""
    varieties = {"amber": 0.0, "bronze": 0.7, "copper": -0.4, "dun": 0.2}
    fields = {"brook": 7.9, "church": 7.1, "hill": 6.2, "mill": 7.5, "wood": 6.6}
    plots = pd.MultiIndex.from_product([varieties, fields], names=["variety", "field"]).to_frame(index=False)
    means = plots["variety"].map(varieties) + plots["field"].map(fields)
    return plots.assign(tonnes=np.random.default_rng(12).normal(means, 0.25).round(1))


def housing_split() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The housing survey's tenants, dealt at random into a training set and a test set."""
    cases = ll.load("housing").to_cases()
    cases = cases.iloc[np.random.default_rng(8).permutation(len(cases))]
    return cases[:1200], cases[1200:]


def arff(name: str, frame: pd.DataFrame) -> str:
    """A frame of simple labels and numbers in Weka's format."""
    lines = ["% See catalogue.toml for the source.", f"@relation {name}", ""]
    for column, values in frame.items():
        nominal = not pd.api.types.is_numeric_dtype(values)
        kind = "{" + ", ".join(values.cat.categories) + "}" if nominal else "numeric"
        lines.append(f"@attribute {column} {kind}")
    return "\n".join([*lines, "", "@data", frame.to_csv(header=False, index=False, lineterminator="\n")])


def files() -> dict[str, str]:
    """The text of each file, by name."""
    weather = ll.load_rows("weather_numeric").drop(columns="count")
    for name in ("outlook", "windy", "play"):
        weather[name] = pd.Categorical(weather[name], weather[name].unique())
    train, test = housing_split()
    frames = {"housing_train": train, "housing_test": test, "weather_numeric": weather}
    tables = {make.__name__: make() for make in (diamond_colours, customers, baskets, wheat_yields)}
    return {f"{name}.arff": arff(name, frame) for name, frame in frames.items()} | {
        f"{name}.csv": frame.to_csv(index=False, lineterminator="\n") for name, frame in tables.items()
    }


if __name__ == "__main__":
    for name, text in files().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8", newline="\n")
