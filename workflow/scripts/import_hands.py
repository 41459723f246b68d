import logging
from pathlib import Path

from job import running

from pokerbeliefs.core.metrics import write_metrics
from pokerbeliefs.hands.phh_reader import Tally, read_phh_in_chunks
from pokerbeliefs.hands.storage import write_hands

with running(snakemake) as (_, output, params):
    tally, name = Tally(), snakemake.wildcards.real
    write_hands(read_phh_in_chunks(params.paths, tally), Path(output.hands))
    logging.getLogger("pokerbeliefs").info("%s: %s", name, tally)
    counts = {"read": tally.read, "skipped": tally.skipped.total(), "rejected": tally.rejected}
    rows = [{"metric": f"hands_{fate}", "value": count} for fate, count in counts.items()]
    rows.append({"metric": "files_unread", "value": tally.files_unread})
    write_metrics(rows, output.counts, analysis="import", dataset=name, n=sum(counts.values()))
