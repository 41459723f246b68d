"""How many hands and moves are scored."""

from pokerbeliefs.core.settings import Count, Section


class EvaluationSettings(Section):
    hands: Count
    baseline_hands: Count
    sampled_moves: Count
    sampled_hands: Count
    token_loss_hands: Count


SECTIONS = {"evaluation": EvaluationSettings}
