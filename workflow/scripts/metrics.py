from pathlib import Path

import pandas as pd
from job import paths, running

from pokerbeliefs.core.metrics import METRICS, metrics_table
from pokerbeliefs.report.text_summary import summarise

with running(snakemake) as (inputs, output, params):
    metrics = metrics_table(
        pd.concat(map(METRICS.read_frame, paths(inputs.tables)), ignore_index=True)
    )
    swept = pd.DataFrame.from_dict(params.swept, orient="index")
    metrics.join(swept, on="model").to_csv(output.table, index=False, float_format="%.10g")
    summary = summarise(metrics, params.cautions, params.left_out)
    Path(output.summary).write_text(summary, encoding="utf-8")
