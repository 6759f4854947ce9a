"""Remake the pictures in docs/images from real JupyterLab: ``python docs/screenshots.py [Dark FOLDER]``."""

import sys
from pathlib import Path

HERE = Path(__file__).parent
SET_UP = """
import loglin_teach as ll
from loglin_teach.widgets import *
ucb, hauser, hair = ll.load("ucb_admissions"), ll.load("hauser_mobility"), ll.load("hair_eye_color")
"""
# Each picture's cell, and the buttons to click before it is taken.
PICTURES = {
    "explorer": ("ll.explore(hair)", ["eye × sex", "hair × sex"]),
    "be_the_fitter": ("be_the_fitter(ll.load('diamond_sales_400'))", ["Show independence"]),
    "table_builder": ("table_builder(ll.load('diamond_sales_400'))", ["The data"]),
    "simpson_mixer": ("simpson_mixer()", []),
    "fitting_stepper": ("fitting_stepper(ll.load('substance_use'), '.^2')", ["Next margin"] * 5),
    "lattice": ("lattice(ucb)", []),
    "recoding_trap": ("recoding_trap(ucb.margin('gender', 'admit'))", []),
    "sample_size_dial": ("sample_size_dial(hauser, ['independence', 'diagonal', 'corners'])", []),
    "logit_mirror": ("logit_mirror(ucb, 'admit', 'admitted')", []),
    "cell_painter": ("cell_painter(hauser)", ["Paint the diagonal"]),
    "null_simulator": ("null_simulator()", ["Uneven margins"]),
    "mystery_table": ("mystery_table(seed=1)", ["Check my model"]),
    "upload": ("upload(ll.data_path('customers.csv'))", []),
}


def main(theme: str = "Light", folder: str | Path = HERE / "images") -> None:
    """Open every widget and photograph it."""
    sys.path.insert(0, str(HERE.parent / "tests"))
    from lab import jupyterlab, set_theme

    with jupyterlab() as lab:
        page = lab.cells(SET_UP, *(cell for cell, _ in PICTURES.values()), height=1400)
        set_theme(page, theme)
        for i, (name, (_, clicks)) in enumerate(PICTURES.items(), 1):
            panel = page.locator(".jp-CodeCell").nth(i).locator(".ll-panel").first
            for label in clicks:
                panel.locator(f'button:text-is("{label}")').click()
            page.mouse.move(0, 0)
            page.wait_for_timeout(1000)
            panel.screenshot(path=Path(folder) / f"{name}.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
