"""The learning curve, as a table and a picture."""

import csv
from math import isnan
from pathlib import Path

CURVE_FILE = "learning-curve.csv"
PICTURE_FILE = "learning-curve.png"
COLUMNS = (
    "frames", "episodes", "mean_steps", "mean_return", "success_rate",
    "entropy", "policy_loss", "value_loss",
)  # fmt: skip
_DRAWN = {
    "mean_steps": "Steps per episode",
    "mean_return": "Return",
    "success_rate": "Success rate",
}


def write_curve(folder: Path, rows: list[list[float]], title: str) -> None:
    from matplotlib.figure import Figure

    with (folder / CURVE_FILE).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        writer.writerows(["" if isnan(cell) else f"{cell:.10g}" for cell in row] for row in rows)

    columns = dict(zip(COLUMNS, zip(*rows, strict=True), strict=True))
    figure = Figure(figsize=(7, 6))
    figure.subplots_adjust(left=0.11, right=0.95, bottom=0.08, top=0.93)
    panels = figure.subplots(len(_DRAWN), sharex=True)
    for panel, (column, label) in zip(panels, _DRAWN.items(), strict=True):
        panel.plot(columns["frames"], columns[column], marker=".", markersize=3)
        panel.set_ylabel(label)
        panel.grid(alpha=0.3)
    panels[0].set(title=title, ylim=(0, None))
    panels[-1].set(xlabel="Frames", ylim=(-0.05, 1.05))
    panels[-1].xaxis.set_major_formatter("{x:,.0f}")
    figure.savefig(folder / PICTURE_FILE)


def read_curve(folder: Path) -> list[dict[str, float]]:
    """NaN stands for the means of an update in which no episode ended."""
    with (folder / CURVE_FILE).open(newline="", encoding="utf-8-sig") as file:
        return [
            {name: float(row[name] or "nan") for name in COLUMNS} for row in csv.DictReader(file)
        ]
