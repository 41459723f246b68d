from job import paths, running

from pokerbeliefs.report.drawing import save_figure

with running(snakemake) as (inputs, output, params):
    tables = (paths(inputs.get(kind) or []) for kind in ("metrics", "details"))
    save_figure(params.figure, *tables, params.style, paths(output))
