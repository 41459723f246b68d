"""Every holding's exact equity against one random hand, on every board, to one byte.

Boards that differ only in the names of suits share a row, which leaves 1,755 flops, 16,432
turns and 134,459 rivers. Rivers are ranked directly; each earlier street is the mean of the
next. The table takes 204 MB, is built once, and is then mapped from the cache.
"""

import logging
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from pokerbeliefs.core.arrays import Array
from pokerbeliefs.core.cache import cache_entry
from pokerbeliefs.core.files import replacing
from pokerbeliefs.core.fingerprint import code_fingerprint
from pokerbeliefs.core.kernel import kernel
from pokerbeliefs.poker.bits import count_bits
from pokerbeliefs.poker.cards import BOARD_SIZE, DECK_SIZE, LANE, card_bit, suit_ranks
from pokerbeliefs.poker.evaluator import evaluate

logger = logging.getLogger(__name__)

TOP_LEVEL = 255
"""The level of a certain win: equity is `level / TOP_LEVEL`."""
HOLDINGS = np.array([(low, high) for high in range(DECK_SIZE) for low in range(high)], np.int64)
"""The 1,326 pairs of hole cards, in the order of the table's columns."""

_RIVAL_HOLDINGS = 45 * 44 // 2
_HOLDING_BITS = 11
_CHECKSUM_FILE = "crc32.txt"


class EquityTable(NamedTuple):
    boards: Array
    """(rows,) the masks of the boards that stand for all others, sorted."""
    levels: Array
    """(rows, holdings) uint8. Zero where a holding shares a card with the board."""


@cache
def load_equity_table() -> EquityTable:
    """The table from the cache. It is built first if it is missing, damaged or of other code."""
    folder = cache_entry(f"equity-{code_fingerprint(Path(__file__), '_build')}")
    if (table := _open(folder)) is not None:
        return table
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if (table := _open(folder)) is None:
            if folder.exists():
                logger.warning("The equity table in %s is damaged, and is built again", folder)
            _save(table := _build(), folder)
    return _open(folder) or table


@kernel
def find_board(boards: Array, board: int) -> tuple[int, int]:
    """A board mask's row, and the renaming of suits that `find_holding` needs for that row."""
    standard, renaming = _standardise(board)
    return int(np.searchsorted(boards, standard)), renaming


@kernel
def find_holding(first: int, second: int, renaming: int) -> int:
    """The column of two hole cards."""
    first, second = _rename(first, renaming), _rename(second, renaming)
    high = max(first, second)
    return high * (high - 1) // 2 + min(first, second)


@kernel
def _rename(card: int, renaming: int) -> int:
    return (card & ~3) | ((renaming >> (2 * (card & 3))) & 3)


@kernel
def _standardise(board: int) -> tuple[int, int]:
    """Sort a board's suits by the ranks that they hold. Each suit's new name takes two bits."""
    standard = renaming = 0
    for suit in range(4):
        ranks = suit_ranks(board, suit)
        place = 0
        for other in range(4):
            place += (suit_ranks(board, other), other) < (ranks, suit)
        standard |= ranks << (LANE * place)
        renaming |= place << (2 * suit)
    return standard, renaming


@kernel
def _with_one_more_card(boards: Array) -> Array:
    return np.array(
        [
            _standardise(board | card_bit(card))[0]
            for board in boards
            for card in range(DECK_SIZE)
            if not board & card_bit(card)
        ]
    )


@kernel
def _river_equity(boards: Array) -> Array:
    """Equity (boards, holdings), by counting the weaker holdings that share no card."""
    equity = np.zeros((len(boards), len(HOLDINGS)), np.float32)
    masks = np.array([card_bit(low) | card_bit(high) for low, high in HOLDINGS])
    for row, board in enumerate(boards):
        possible = np.nonzero((masks & board) == 0)[0]
        keys = np.array([evaluate(board | masks[h]) << _HOLDING_BITS | h for h in possible])
        keys.sort()
        values, holdings = keys >> _HOLDING_BITS, keys & ((1 << _HOLDING_BITS) - 1)
        passed_with = np.zeros(DECK_SIZE, np.int64)
        start = 0
        while start < len(keys):
            stop = start + 1
            while stop < len(keys) and values[stop] == values[start]:
                stop += 1
            # A win counts before and after its group of equals is passed; a tie, only after.
            for index in range(start, stop):
                low, high = HOLDINGS[holdings[index], 0], HOLDINGS[holdings[index], 1]
                equity[row, holdings[index]] = start - passed_with[low] - passed_with[high]
            for index in range(start, stop):
                passed_with[HOLDINGS[holdings[index], 0]] += 1
                passed_with[HOLDINGS[holdings[index], 1]] += 1
            for index in range(start, stop):
                low, high = HOLDINGS[holdings[index], 0], HOLDINGS[holdings[index], 1]
                equity[row, holdings[index]] += stop + 1 - passed_with[low] - passed_with[high]
            start = stop
    equity /= 2 * _RIVAL_HOLDINGS
    return equity


@kernel
def _mean_over_next_card(boards: Array, next_boards: Array, next_equity: Array) -> Array:
    equity = np.zeros((len(boards), len(HOLDINGS)), np.float32)
    for row, board in enumerate(boards):
        for card in range(DECK_SIZE):
            if not board & card_bit(card):
                next_row, renaming = find_board(next_boards, board | card_bit(card))
                for holding in range(len(HOLDINGS)):
                    column = find_holding(HOLDINGS[holding, 0], HOLDINGS[holding, 1], renaming)
                    equity[row, holding] += next_equity[next_row, column]
        equity[row] /= DECK_SIZE - 2 - count_bits(board)
    return equity


def _build() -> EquityTable:
    by_size = [np.zeros(1, np.int64)]
    for _ in range(BOARD_SIZE):
        by_size.append(np.unique(_with_one_more_card(by_size[-1])))
    equity = [_river_equity(by_size[-1])]
    for size in reversed(range(BOARD_SIZE)):
        equity.insert(0, _mean_over_next_card(by_size[size], by_size[size + 1], equity[0]))

    streets = (0, 3, 4, 5)
    boards = np.concatenate([by_size[size] for size in streets])
    for size in streets:
        equity[size] *= TOP_LEVEL
        equity[size] += 0.5
    levels = np.concatenate([equity[size].astype(np.uint8) for size in streets])
    order = np.argsort(boards)
    return EquityTable(boards[order], levels[order])


def _save(table: EquityTable, folder: Path) -> None:
    with replacing(folder) as draft:
        draft.mkdir()
        for name, array in table._asdict().items():
            np.save(draft / f"{name}.npy", array)
        (draft / _CHECKSUM_FILE).write_text(_checksum(table))


def _open(folder: Path) -> EquityTable | None:
    files = (folder / f"{name}.npy" for name in EquityTable._fields)
    try:
        table = EquityTable(*(np.asarray(np.load(file, mmap_mode="r")) for file in files))
        return table if (folder / _CHECKSUM_FILE).read_text() == _checksum(table) else None
    except (OSError, ValueError, EOFError):
        return None


def _checksum(table: EquityTable) -> str:
    return " ".join(f"{array.shape} {zlib.crc32(array.data)}" for array in table)
