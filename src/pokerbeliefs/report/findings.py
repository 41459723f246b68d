"""The report's opening: its verdicts as a few plain sentences, which claim no more than they do."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from pokerbeliefs.report.catalogue import catalogue
from pokerbeliefs.report.claims import NO_DIFFERENCE, RIVAL_IS_BETTER, SHOWN, UNDECIDED, Claim

_OF_THE_TITLE = ("game", "game_use")
_OUTCOMES = {
    SHOWN: "it wins",
    RIVAL_IS_BETTER: "it loses",
    NO_DIFFERENCE: "it ties",
    UNDECIDED: "the data cannot decide",
}


def short_answer(claims: list[Claim]) -> str:
    """To whether the model holds a model of the game."""
    verdicts = {claim.verdict for claim in claims if claim.about["group"] in _OF_THE_TITLE}
    if not verdicts:
        return "This experiment does not test that."
    if verdicts == {SHOWN}:
        return "Yes, by every test of it that was run."
    return "In part." if SHOWN in verdicts else "This experiment does not show it."


def findings(claims: list[Claim]) -> Iterator[tuple[str, str]]:
    """Each group that has claims, and a sentence on it."""
    for group, own in groupby(claims, lambda claim: claim.about["group"]):
        counts = Counter(claim.verdict for claim in own)
        tally = ", ".join(f"{words} {counts[v]}" for v, words in _OUTCOMES.items() if counts[v])
        tests = "1 test" if counts.total() == 1 else f"{counts.total()} tests"
        finding = catalogue().groups[group]["finding"]
        sentence = f"It is {_degree(counts[SHOWN] / counts.total())} that {finding}."
        yield group, f"{sentence} The model faces rivals in {tests}: {tally}."


def _degree(share_shown: float) -> str:
    if share_shown in (0, 1):
        return "shown" if share_shown else "not shown"
    return "partly shown" if share_shown >= 0.5 else "mostly not shown"
