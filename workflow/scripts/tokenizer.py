from job import paths, running

from pokerbeliefs.hands.storage import read_hands
from pokerbeliefs.model.encoding import encode
from pokerbeliefs.model.tokenizer import check_tokenizer, new_tokenizer

HANDS_CHECKED_A_SHARD = 2000

with running(snakemake) as (inputs, output, _):
    tokenizer = new_tokenizer()
    for shard in paths(inputs.hands):
        hands = read_hands(shard, most=HANDS_CHECKED_A_SHARD)
        check_tokenizer(tokenizer, encode(hands).sequences, shard)
    tokenizer.save_pretrained(output[0])
