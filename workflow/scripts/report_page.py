import json
from pathlib import Path

import pandas as pd
from job import paths, running

from pokerbeliefs.report.report_page import Experiment, write_report

with running(snakemake) as (inputs, output, params):
    results = Path(output[0]).parent
    files = (file for file in results.glob("provenance/*.json") if file.stem != "config")
    receipts = {file.stem: json.loads(file.read_text()) for file in files}
    shapes = [json.loads((folder / "config.json").read_text()) for folder in paths(inputs.model)]
    about = params.model, next(iter(shapes), None), params.settings, params.left_out, receipts
    pages = sorted(page for folder in paths(inputs.pages) for page in folder.glob("*.html"))
    links = [page.relative_to(results).as_posix() for page in pages]
    metrics = pd.read_csv(inputs.metrics, converters={"dataset": str, "model": str})
    experiment = Experiment(results.name, *about)
    write_report(experiment, metrics, paths(inputs.figures), links, Path(output[0]))
