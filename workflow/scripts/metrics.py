from pathlib import Path

import pandas as pd
from job import paths, running

from pokerbeliefs.core.metrics import METRICS, metrics_table, with_draws
from pokerbeliefs.report.text_summary import summarise

with running(snakemake) as (inputs, output, params):
    stored = pd.concat(map(METRICS.read_frame, paths(inputs.tables)), ignore_index=True)
    METRICS.write(with_draws(stored), Path(output.with_draws))
    metrics, swept = metrics_table(stored), pd.DataFrame.from_dict(params.swept, orient="index")
    metrics.join(swept, on="model").to_csv(output.table, index=False, float_format="%.10g")
    summary = summarise(metrics, params.cautions, params.left_out)
    Path(output.summary).write_text(summary, encoding="utf-8")
