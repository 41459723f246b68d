"""Hidden Markov processes whose beliefs are known exactly."""

from dataclasses import dataclass

import numpy as np

from pokerbeliefs.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Process:
    transitions: Array
    """(symbols, states, states): the probability of a symbol and a move between two states."""

    def sample(self, count: int, length: int, generator: np.random.Generator) -> Array:
        """Symbols (count, length), from a uniformly random first state."""
        _, states, _ = self.transitions.shape
        cumulative = self.transitions.transpose(1, 0, 2).reshape(states, -1).cumsum(axis=1)[:, :-1]
        state, symbols = generator.integers(states, size=count), np.empty((count, length), int)
        for place in range(length):
            outcome = (generator.random((count, 1)) >= cumulative[state]).sum(axis=1)
            symbols[:, place], state = np.divmod(outcome, states)
        return symbols

    def beliefs(self, symbols: Array) -> Array:
        """(count, length, states): the posterior over the state after each symbol."""
        belief = np.ones((len(symbols), self.transitions.shape[1]))
        path = []
        for symbol in symbols.T:
            belief = np.einsum("ni,nij->nj", belief, self.transitions[symbol])
            belief /= belief.sum(axis=1, keepdims=True)
            path.append(belief)
        return np.stack(path, axis=1)


def two_coins(first: float = 0.35, second: float = 0.65) -> Process:
    """One of two coins is picked, and then tossed for ever."""
    heads = np.array([first, second])
    return Process(np.stack([np.diag(heads), np.diag(1 - heads)]))


def mess3(switch: float = 0.05, fidelity: float = 0.85) -> Process:
    """Three states. Each moves to either other with chance `switch`, and emits its own name with
    chance `fidelity`. The beliefs form a fractal (Shai et al., 2024).
    """
    moves = switch + (1 - 3 * switch) * np.eye(3)
    emits = np.where(np.eye(3), fidelity, (1 - fidelity) / 2)
    return Process(moves[None] * emits[:, None, :])


PROCESSES = {"two_coins": two_coins(), "mess3": mess3()}
