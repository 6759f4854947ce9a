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
    tables = {"diamond_colours": diamond_colours()}
    return {f"{name}.arff": arff(name, frame) for name, frame in frames.items()} | {
        f"{name}.csv": frame.to_csv(index=False, lineterminator="\n") for name, frame in tables.items()
    }


if __name__ == "__main__":
    for name, text in files().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8", newline="\n")
