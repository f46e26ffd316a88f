"""Recall@10 to 100, drawn as in the RHCNN paper."""

import json
from pathlib import Path

from charset_normalizer import from_path
from matplotlib.figure import Figure

from refscout.errors import InputError
from refscout_training.evaluate.citeulike_recall import CUTOFFS, Results

_TITLES = {"warm": "Warm start", "cold": "Cold start", "tags": "Tag prediction"}


def read_curves(path: Path) -> Results:
    """From a run's result.json, or from the saved output of `evaluate citeulike --json`."""
    try:
        # PowerShell saves a command's output as UTF-16.
        last = str(from_path(path).best()).strip().splitlines()[-1]
        return {
            method: {task: {m: float(c[str(m)]) for m in CUTOFFS} for task, c in tasks.items()}
            for method, tasks in json.loads(last)["curves"].items()
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} holds no recall curves. Name a run that held a fold out, "
            "or the saved output of `evaluate citeulike --json`."
        ) from error


def plot(curves: Results, path: Path) -> None:
    figure = Figure(figsize=(12, 4.4), layout="constrained")
    lines = {}
    for axes, (task, title) in zip(figure.subplots(1, 3), _TITLES.items(), strict=True):
        for number, (method, tasks) in enumerate(curves.items()):
            if curve := tasks.get(task):
                style = f"C{number % 10}{'os^vD'[number % 5]}-"
                (lines[method],) = axes.plot(list(curve), list(curve.values()), style, markersize=4)
        axes.set(title=title, xlabel="M", ylabel="Recall@M (%)", xticks=CUTOFFS)
        axes.grid(alpha=0.3)
    figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=4, frameon=False)
    try:
        figure.savefig(path, dpi=90)
    except ValueError as error:
        raise InputError(f"Cannot draw {path}. End its name in .png, .svg or .pdf.") from error
