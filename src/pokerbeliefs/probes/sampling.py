"""Choosing a probe experiment's rows, before any activation is computed.

Hands are read twice, a chunk at a time: to choose the rows, and to gather their hands. So memory
follows the limit on rows, not the number of hands.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.showdown_cards import without_showdown_cards
from pokerbeliefs.poker.settings import AgentSettings
from pokerbeliefs.probes.balancing import LEAST_CAP, LEFT_OUT, lowest_percentiles, places_in_class
from pokerbeliefs.probes.probe_set import ProbeSet
from pokerbeliefs.probes.rows import Rows, decision_rows
from pokerbeliefs.probes.settings import LabelSettings, SetSettings, SiteName
from pokerbeliefs.probes.sites import DECISION_SITE, Site, find_site
from pokerbeliefs.probes.targets import Target

_CANDIDATE = np.dtype(
    [("lot", "f8"), ("hand", "i8"), ("step", "i8"), ("viewer", "i1"), ("label", "i8")]
)


def labelled(
    rows: Rows, target: Target, settings: LabelSettings, site: Site = DECISION_SITE
) -> ProbeSet:
    return ProbeSet(
        rows.keys(),
        target.labels(rows, settings),
        site.inputs(rows),
        rows.public_history(),
        target.classes,
        site.pooled,
        prior=target.prior_labels(rows, settings),
    )


@dataclass(frozen=True)
class RowSampler:
    """Draws probe sets from the hands of one split: `fit`, `validation`, `test` or `maps`."""

    hands: Hands | Callable[[], Iterable[Hands]]
    """All at once, or a function that yields them in chunks."""
    split: str
    settings: SetSettings
    context: int | None
    agents: AgentSettings | None = None

    def probe_set(
        self, site_name: SiteName, target: Target, most_rows: int | None = None
    ) -> ProbeSet:
        """Rows in random order: up to the split's limit, and balanced if the target has classes.

        With `most_rows`, or for a target of the posterior, classes come as often as they occur.
        """
        if site_name == "paper" and (target.turn != "own" or target.is_of_posterior):
            raise InputError("a target of an opponent or of the posterior needs the decision site")
        site = find_site(site_name, target.paper_input)
        is_balanced = not (most_rows or target.classes is None or target.is_of_posterior)
        limit = most_rows or getattr(self.settings.most_rows, self.split)
        kept, counts = self._lowest_lots(site, target, limit, is_balanced)
        if not is_balanced:
            return labelled(self._gathered(kept[:limit]), target, self.settings, site)
        percentiles = lowest_percentiles(kept["label"], self.settings.percentiles, limit, counts)
        chosen = labelled(
            self._gathered(kept[percentiles != LEFT_OUT]), target, self.settings, site
        )
        keys = chosen.rows.assign(percentile=percentiles[percentiles != LEFT_OUT])
        return replace(chosen, rows=keys, percentiles=tuple(sorted(set(self.settings.percentiles))))

    def _lowest_lots(
        self, site: Site, target: Target, limit: int | None, by_class: bool
    ) -> tuple[Array, Array]:
        """Each decision draws a lot. Gives each class's lowest, and how many it had in all."""
        generator = np.random.default_rng(seed_sequence(self.settings.seed, self.split))
        kept, counts = np.zeros(0, _CANDIDATE), np.zeros(len(target.classes or [0]), int)
        for first, hands in self._chunks():
            rows = decision_rows({self.split: hands}, self.context)
            lots = generator.random(len(rows.history))
            if target.turn == "opponent":
                rows = rows.from_random_seats(self.settings.seed, first)
            rows = rows[site.offers(rows.decisions) & target.eligible(rows)]
            new = np.zeros(len(rows), _CANDIDATE)
            new["lot"], new["hand"] = lots[rows.index], first + rows.decisions["hand"]
            new["step"], new["viewer"] = rows.steps, rows.viewers
            new["label"] = target.labels(rows, self.settings) if by_class else 0
            counts += np.bincount(new["label"], minlength=len(counts))
            kept = np.concatenate([kept, new])
            kept = kept[np.argsort(kept["lot"])]
            if limit is not None:
                kept = kept[places_in_class(kept["label"]) < limit + LEAST_CAP]
        return kept, counts

    def _gathered(self, kept: Array) -> Rows:
        numbers, hand_of_row = np.unique(kept["hand"], return_inverse=True)
        parts = [
            hands[numbers[(numbers >= first) & (numbers < first + len(hands))] - first]
            for first, hands in self._chunks()
        ]
        rows = decision_rows({self.split: Hands.concatenate(parts)}, agents=self.agents)
        events = rows.hands.offsets[hand_of_row] + kept["step"]
        index = np.searchsorted(rows.history["event"], events)
        return replace(rows, hand_numbers=numbers, index=index, viewers=kept["viewer"])

    def _chunks(self) -> Iterator[tuple[int, Hands]]:
        """With the number of each one's first hand."""
        first = 0
        for hands in [self.hands] if isinstance(self.hands, Hands) else self.hands():
            yield first, hands
            first += len(hands)


def draw_probe_set(
    splits: Mapping[str, Hands | Callable[[], Iterable[Hands]]],
    site: SiteName,
    target: Target,
    settings: SetSettings,
    context: int | None = None,
    agents: AgentSettings | None = None,
) -> ProbeSet:
    """One experiment's rows, from `fit`, `validation` and `test` hands that share no hand.

    A target of the posterior needs the `agents` that played them.
    """
    parts = []
    for split, hands in splits.items():
        fair = without_showdown_cards(hands) if isinstance(hands, Hands) else hands
        parts.append(RowSampler(fair, split, settings, context, agents).probe_set(site, target))
    return ProbeSet.concatenate(parts)
