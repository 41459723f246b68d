from pathlib import Path

import pandas as pd
from job import paths, running

from pokerbeliefs.core.metrics import METRICS, metrics_table
from pokerbeliefs.report.text_summary import summarise

with running(snakemake) as (inputs, output, params):
    stored = pd.concat(map(METRICS.read_frame, paths(inputs.tables)), ignore_index=True)
    headline = summarise(metrics_table(stored), params.cautions, left_out=[])
    Path(output[0]).write_text(headline, encoding="utf-8")
    print(f"The first scores, which are also in {output[0]}:\n\n{headline}")
