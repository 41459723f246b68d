"""pokerkit and eval7, which share no code with the package."""

import warnings

import eval7
from pokerkit import HandHistory
from pokerkit.notation import parse_action

from pokerbeliefs.poker.cards import CARD_NAMES, DECK_SIZE


def eval7_cards(cards):
    return [eval7.Card(CARD_NAMES[card]) for card in cards if card < DECK_SIZE]


def pokerkit_states(fields):
    """The state before each written action, and at the end. Nothing missing is made up."""
    standard = {name: value for name, value in fields.items() if not name.startswith("_")}
    state = HandHistory(**standard).create_state()
    for action in fields["actions"]:
        yield state
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # A card dealt twice only warns.
            if action.startswith("d db"):
                state.burn_card("??")
            parse_action(state, action)
    yield state
