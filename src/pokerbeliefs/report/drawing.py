"""Drawing a study's figure from its stored tables."""

from importlib import import_module
from pathlib import Path

import matplotlib as mpl
import pandas as pd

from pokerbeliefs.core.metrics import DETAILS, METRICS
from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.settings import FigureSettings
from pokerbeliefs.report.style import style_parameters


def save_figure(
    name: str, metrics: list[Path], details: list[Path], settings: FigureSettings, files: list[Path]
) -> None:
    """Call the function of that name in its study's `figures.py`, with the tables that it has."""
    stored = {"metrics": (METRICS, metrics), "details": (DETAILS, details)}
    tables = {
        kind: pd.concat(map(form.read_frame, paths), ignore_index=True)
        for kind, (form, paths) in stored.items()
        if paths
    }
    module = import_module(f"pokerbeliefs.studies.{catalogue().figures[name]['study']}.figures")
    with mpl.rc_context(style_parameters(settings)):
        figure = getattr(module, name)(**tables)
        if not settings.titles:
            figure.suptitle("")
        for file in files:
            figure.savefig(file)
