"""How the tuned lens is fitted."""

from pokerbeliefs.interpret.settings import Descent
from pokerbeliefs.probes.settings import SplitSizes


class LensSettings(Descent):
    hands: SplitSizes


SECTIONS = {"lens": LensSettings}
