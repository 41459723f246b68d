import json
from pathlib import Path

from job import paths, running

from pokerbeliefs.core.metrics import METRICS
from pokerbeliefs.core.receipts import Receipts
from pokerbeliefs.report.pages import HandPage
from pokerbeliefs.report.report_page import Experiment, ModelFacts, write_report

with running(snakemake) as (inputs, output, params):
    results = Path(output[0]).parent
    experiment = Experiment(
        name=results.name,
        model=params.model,
        facts=next(map(ModelFacts.of, paths(inputs.model)), None),
        settings=params.settings,
        ran=params.ran,
        cautions=params.cautions,
        left_out=params.left_out,
        receipts=list(Receipts(results).behind(paths(inputs))),
    )
    pages = sorted(page for folder in paths(inputs.pages) for page in folder.glob("*.json"))
    hands = [HandPage(**json.loads(page.read_bytes())) for page in pages]
    metrics = METRICS.read_frame(Path(inputs.metrics))
    write_report(experiment, metrics, paths(inputs.figures), hands, Path(output[0]))
