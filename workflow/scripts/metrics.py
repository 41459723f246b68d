from pathlib import Path

from job import paths, running

from pokerbeliefs.core.metrics import METRICS, join_metrics
from pokerbeliefs.report.summary import summarise

with running(snakemake) as (inputs, output, params):
    metrics = join_metrics(map(METRICS.read_frame, paths(inputs.tables)))
    metrics.to_csv(output.table, index=False, float_format="%.10g")
    Path(output.summary).write_text(
        summarise(metrics, params.cautions, params.left_out), encoding="utf-8"
    )
