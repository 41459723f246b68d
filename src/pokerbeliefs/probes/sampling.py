"""Choosing probe experiments' rows, before any activation is computed.

Hands are read twice, a chunk at a time: to choose the rows, and to gather them. So memory follows
the limit on rows, not the number of hands.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.errors import InputError
from pokerbeliefs.core.random import seed_sequence
from pokerbeliefs.hands.hands import Hands
from pokerbeliefs.hands.public_features import public_history
from pokerbeliefs.hands.replay import replay
from pokerbeliefs.hands.showdown_cards import without_showdown_cards
from pokerbeliefs.model.encoding import Encoding, encode, fits_context
from pokerbeliefs.model.sequences import Sequences
from pokerbeliefs.probes.balancing import LEAST_CAP, LEFT_OUT, lowest_percentiles, places_in_class
from pokerbeliefs.probes.probe_set import ProbeSet
from pokerbeliefs.probes.settings import SetSettings, SiteName
from pokerbeliefs.probes.sites import find_site
from pokerbeliefs.probes.targets import Target

_CANDIDATE = np.dtype([("lot", "f8"), ("decision", "i8"), ("label", "i8")])


class _Chunk(NamedTuple):
    decisions: Array
    encoding: Encoding
    first: dict[str, int]
    """The numbers, within the split, of its first `hand`, `event` and `decision`."""


class RowSampler:
    """Draws probe sets from the hands of one split: `fit`, `validation`, `test` or `maps`.

    `hands` may be a function that yields them in chunks. Those too long for `context`, if it is
    given, are left out.
    """

    def __init__(
        self,
        hands: Hands | Callable[[], Iterable[Hands]],
        split: str,
        settings: SetSettings,
        context: int | None,
    ) -> None:
        self.hands, self.split, self.settings, self.context = hands, split, settings, context

    def probe_sets(self, experiments: list[tuple[SiteName, Target]]) -> list[ProbeSet]:
        """Rows up to the split's limit, balanced if the target has classes."""
        most_rows = getattr(self.settings.most_rows, self.split)
        return self._drawn([_Draw(*each, self.settings, most_rows) for each in experiments])

    def probe_set(self, site: SiteName, target: Target) -> ProbeSet:
        return self.probe_sets([(site, target)])[0]

    def natural_set(self, site: SiteName, target: Target, most_rows: int | None) -> ProbeSet:
        """Rows as often as they occur, in random order."""
        return self._drawn([_Draw(site, target, self.settings, most_rows, balanced=False)])[0]

    def _drawn(self, draws: "list[_Draw]") -> list[ProbeSet]:
        generator = np.random.default_rng(seed_sequence(self.settings.seed, self.split))
        for chunk in self._chunks():
            fits = fits_context(chunk.encoding.sequences, self.context or np.iinfo(int).max)
            lots = generator.random(len(chunk.decisions))
            for draw in draws:
                draw.consider(chunk, fits[chunk.decisions["hand"]], lots)
        for draw in draws:
            draw.choose()
        for chunk in self._chunks():
            for draw in draws:
                draw.gather(chunk)
        return [draw.probe_set(self.split) for draw in draws]

    def _chunks(self) -> Iterator[_Chunk]:
        first = {"hand": 0, "event": 0, "decision": 0}
        for hands in [self.hands] if isinstance(self.hands, Hands) else self.hands():
            played = replay(hands)
            yield _Chunk(played.decisions, encode(hands, played), first)
            sizes = len(hands), len(hands.events), len(played.decisions)
            first = {name: first[name] + size for name, size in zip(first, sizes, strict=True)}


class _Draw:
    """One experiment's rows. Each decision draws a lot, and the lowest of each class are kept."""

    def __init__(
        self,
        site: SiteName,
        target: Target,
        settings: SetSettings,
        most_rows: int | None,
        balanced: bool = True,
    ) -> None:
        self.site, self.target = find_site(site, target.paper_input), target
        self.settings, self.most_rows = settings, most_rows
        self.balanced = balanced and target.classes is not None
        self.kept, self.counts = np.zeros(0, _CANDIDATE), np.zeros(len(target.classes or [0]), int)
        self.columns: dict[str, Array] = {}
        self.gathered: list[tuple[Array, Array, Sequences, Array]] = []

    def consider(self, chunk: _Chunk, fits: Array, lots: Array) -> None:
        usable = fits & self.site.offers(chunk.decisions) & self.target.eligible(chunk.decisions)
        rows = np.flatnonzero(usable)
        new = np.zeros(len(rows), _CANDIDATE)
        new["lot"], new["decision"] = lots[rows], chunk.first["decision"] + rows
        if self.balanced:
            new["label"] = self._labels(chunk.decisions[rows])
        self.counts += np.bincount(new["label"], minlength=len(self.counts))
        kept = np.concatenate([self.kept, new])
        self.kept = kept[np.argsort(kept["lot"])]
        if self.most_rows is not None:
            self.kept = self.kept[places_in_class(self.kept["label"]) < self.most_rows + LEAST_CAP]

    def choose(self) -> None:
        if self.balanced:
            limits = self.settings.percentiles, self.most_rows, self.counts
            percentiles = lowest_percentiles(self.kept["label"], *limits)
            self.kept = self.kept[percentiles != LEFT_OUT]
            self.columns["percentile"] = percentiles[percentiles != LEFT_OUT]
        else:
            self.kept = self.kept[: self.most_rows]

    def gather(self, chunk: _Chunk) -> None:
        within = self.kept["decision"] - chunk.first["decision"]
        places = np.flatnonzero((within >= 0) & (within < len(chunk.decisions)))
        chosen = chunk.decisions[within[places]]
        inputs = self.site.inputs(chunk.encoding, chosen)
        for name in ("hand", "event"):
            chosen[name] += chunk.first[name]
        self.gathered.append(
            (places, chosen, inputs, public_history(chunk.decisions, within[places]))
        )

    def probe_set(self, split: str) -> ProbeSet:
        places, decisions, inputs, public = zip(*self.gathered, strict=True)
        order = np.argsort(np.concatenate(places))
        chosen = np.concatenate(decisions)[order]
        table = pd.DataFrame({name: chosen[name] for name in ("hand", "event", "seat", "street")})
        table.insert(0, "split", split)
        return ProbeSet(
            table.assign(**self.columns),
            self._labels(chosen),
            Sequences.concatenate(list(inputs))[order],
            np.concatenate(public)[order],
            self.target.classes,
            self.site.pooled,
            tuple(sorted(set(self.settings.percentiles))) if self.balanced else (),
        )

    def _labels(self, decisions: Array) -> Array:
        labels = np.asarray(self.target.label(decisions, self.settings), float)
        if labels.shape != decisions.shape or not np.isfinite(labels).all():
            raise InputError("a target's label function must give one finite number a decision")
        if self.target.classes is None:
            return labels
        if not np.isin(labels, range(len(self.target.classes))).all():
            raise InputError(f"a target's labels must be indices into {self.target.classes}")
        return labels.astype(int)


def draw_probe_set(
    splits: dict[str, Hands],
    site: SiteName,
    target: Target,
    settings: SetSettings,
    context: int | None = None,
) -> ProbeSet:
    """One experiment's rows, from `fit`, `validation` and `test` hands that share no hand."""
    samplers = (
        RowSampler(without_showdown_cards(hands), split, settings, context)
        for split, hands in splits.items()
    )
    return ProbeSet.concatenate([sampler.probe_set(site, target) for sampler in samplers])
