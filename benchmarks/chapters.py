"""Running each chapter, in real JupyterLab under Chromium and without a browser, and building the site."""

import subprocess
import sys
import tempfile
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import psutil
from measure import heading, line, seconds, timed

from loglin_teach.course.folder import chapters

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from lab import Lab, jupyterlab

READING = 1_500  # ms between opening a chapter and choosing Run All
RUN_ALL = """async () => {
    const start = performance.now(), elapsed = () => (performance.now() - start) / 1000;
    const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const all = jupyterapp.commands.execute('notebook:run-all-cells');
    while (!jupyterapp.shell.currentWidget.node.querySelector('.ll-panel button')) {
        if (elapsed() > 60) throw new Error('no widget was drawn');
        await painted();
    }
    const first = elapsed();
    if (!await all) throw new Error('a cell failed');
    await painted();
    return [first, elapsed()];
}"""


def _in_lab(lab: Lab, path: Path) -> list[float]:
    """From the command to the first widget's buttons, and to the frame after the last cell."""
    page = lab.open(path.name)
    page.wait_for_timeout(READING)
    times = page.evaluate(RUN_ALL)
    lab.clear()
    return times


def _without_a_browser(path: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return timed(nbclient.execute, nbformat.read(path, 4), folder)[0]


def notebooks() -> None:
    """The median of three rounds, so that a slow spell on the machine does not fall on one chapter."""
    heading("Chapter", "First widget", "Run All", "nbclient, with the kernel's start and stop")
    paths = [path for path in chapters() if path.name[0].isdigit()]
    rounds = []
    for _ in range(3):
        with jupyterlab() as lab:
            rounds.append([[*_in_lab(lab, path), _without_a_browser(path)] for path in paths])
    for path, times in zip(paths, np.median(rounds, axis=0), strict=True):
        line(path.stem, *map(seconds, times))


def site() -> None:
    """The site's build. Its processes are not all children, so this counts the whole machine's time."""
    heading("Build", "Processor time", "Largest page", "Whole site")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("From nothing", "Again, with nothing changed"):
            before = psutil.cpu_times()
            subprocess.run(
                [sys.executable, "-m", "loglin_teach", "site", folder], check=True, capture_output=True
            )
            after = psutil.cpu_times()
            sizes = [path.stat().st_size / 1e6 for path in Path(folder).iterdir()]
            used = after.user + after.system - before.user - before.system
            line(name, seconds(used), f"{max(sizes):.1f} MB", f"{sum(sizes):.0f} MB")


def run() -> None:
    """Print both tables."""
    notebooks()
    site()
