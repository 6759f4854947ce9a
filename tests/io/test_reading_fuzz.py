"""Any text or bytes gives a table or the package's own refusal."""

import random
from contextlib import suppress

import pytest
from paths import INPUTS

import loglin_teach as ll

SAMPLES = [
    path.read_bytes() for path in sorted(INPUTS.iterdir()) if path.suffix != ".json" and path.is_file()
]
ENTRIES = [
    *["", "", "", "a", "b", "x y", "1", "2", "0", "17", "-3", "1.5", "1,449", "1e999", "9" * 400, "²", "nan"],
    *[
        "n",
        "count",
        "Count",
        "Total",
        "All",
        "id",
        "5%",
        "-",
        "---",
        "(kg)",
        "a \\ b",
        "=1+1",
        '"',
        "Note: z",
    ],
    *["é", "\ufeff", "\x0c", "\r", "|", "@attribute a {x}", "@data", "sep=;", "column 1", "row"],
]
OPTIONS = [
    *[{}] * 6,
    *({"form": form} for form in ("cases", "frequency", "crosstab")),
    *[{"totals": True}, {"blanks": 0}, {"decimal": ","}, {"missing": ["a", 1]}, {"header_rows": 2}],
    *[{"count": "a"}, {"bins": {"a": 2}}, {"exposure": "b"}],
]


def grid(draw):
    width, separator = draw.randint(1, 5), draw.choice([",", ",", ";", "\t", "|", " ", "   "])
    words, numbers = draw.sample(ENTRIES, 6), ["1", "2", "3", "40", draw.choice(ENTRIES)]
    columns = [draw.choice([words, numbers]) for _ in range(width)]
    header = [draw.choices(ENTRIES, k=width - draw.choice([0, 0, 0, 1])) for _ in range(draw.randint(1, 2))]
    rows = [map(draw.choice, columns) for _ in range(draw.choice([0, 1, 2, 3, 4, 6, 14, 320]))]
    return "\n".join(map(separator.join, header + rows)) + "\n"


def damaged(draw):
    content = bytearray(draw.choice(SAMPLES))
    for _ in range(draw.randint(1, 4)):
        at = draw.randrange(min(len(content), draw.choice([80, 10_000])) + 1)
        content[at : at + draw.choice([0, 1, 20])] = draw.choice([*ENTRIES, ",", "\n"]).encode()
    return bytes(content)


def noise(draw):
    return draw.randbytes(draw.choice([0, 1, 5, 200]))


def attempt(make, seed):
    draw = random.Random(seed)
    source = make(draw)
    with suppress(ll.LoglinError):
        table = ll.read_table(source, **draw.choice(OPTIONS))
        assert table.counts.min() >= 0
        assert table.notes[0].startswith("Read")
    with suppress(ll.LoglinError):
        assert len(ll.read_rows(source))


@pytest.mark.parametrize(("make", "times"), [(grid, 300), (damaged, 40), (noise, 40)])
def test_a_table_or_a_refusal(make, times):
    for seed in range(times):
        attempt(make, seed)
