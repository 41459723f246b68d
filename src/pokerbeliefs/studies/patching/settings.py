"""How many pairs of hands are patched."""

from pokerbeliefs.core.settings import Section, Seed
from pokerbeliefs.probes.settings import Size


class PatchingSettings(Section):
    seed: Seed
    pairs: Size


SECTIONS = {"patching": PatchingSettings}
