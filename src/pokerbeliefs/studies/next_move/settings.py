"""The sizes of the tests. The matched histories are set under `beliefs`."""

from pokerbeliefs.probes.settings import FitSettings, LabelSettings, SplitSizes


class NextMoveSettings(LabelSettings):
    own_cards: bool
    rows: SplitSizes
    pairs: SplitSizes
    fitting: FitSettings


SECTIONS = {"next_move": NextMoveSettings}
