"""Dividing real hands by sitting. Within one, the same players keep the same habits and moods."""

from pathlib import PurePath

import numpy as np
import pandas as pd

from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.fingerprint import digest
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.showdown_cards import sources_of
from pokerbeliefs.hands.splitting import identities
from pokerbeliefs.probes.settings import SPLITS

LONGEST_SITTING = 500


def split_by_sitting(hands: Hands, held_out_share: float, seed: int) -> dict[str, Hands]:
    """`validation` and `test` each get that share of the sittings. Copies of a hand count once.

    A sitting is a file of many hands or a folder of single ones, cut every `LONGEST_SITTING` hands.
    Its lot is drawn from its name alone, so it does not matter where the files lie.
    """
    hands = hands[np.sort(np.unique(identities(hands), return_index=True)[1])]
    table = pd.DataFrame({"source": sources_of(hands)})
    table["part"] = table.groupby("source").cumcount() // LONGEST_SITTING
    sittings = table.drop_duplicates()
    if len(sittings) < len(SPLITS):
        raise InputError(
            f"a policy needs {len(SPLITS)} sittings with known cards, and there are"
            f" {len(sittings)}. A sitting is a file or a folder, or {LONGEST_SITTING} hands of one"
        )
    names = [
        f"{seed} {PurePath(source).name.split('.')[0]} {part}" for source, part in sittings.values
    ]
    places = np.argsort(np.argsort([digest(name) for name in names], kind="stable"))
    each = min(max(round(held_out_share * len(sittings)), 1), (len(sittings) - 1) // 2)
    sittings = sittings.assign(
        split=np.select([places < each, places < 2 * each], ["test", "validation"], "fit")
    )
    splits = table.merge(sittings, how="left")["split"].to_numpy()
    return {split: hands[splits == split] for split in SPLITS}
