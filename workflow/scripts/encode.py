from pathlib import Path

from job import running

from pokerbeliefs.hands.storage import read_in_chunks
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.sequences import write_sequences

with running(snakemake) as (inputs, output, _):
    chunks = (encode(hands).sequences for hands in read_in_chunks(Path(inputs.hands)))
    write_sequences(chunks, Path(output[0]))
