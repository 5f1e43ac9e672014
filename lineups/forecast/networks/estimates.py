"""What the shipped networks answer."""

from lineups.forecast.networks.layers import PlayerOutputs
from lineups.forecast.networks.parameters import shipped
from lineups.forecast.networks.players import player_shares
from lineups.forecast.question import Question
from lineups.season import remembered


@remembered
def player_estimates(question: Question) -> PlayerOutputs:
    """Kept for as long as the question lives, since a game's two teams each ask about the other."""
    return player_shares(shipped().players, question)


def expected_shares(question: Question) -> dict[str, float]:
    """Each known player's share of a game, by id. What they leave of five goes to players not yet seen."""
    if not question.players:
        return {}
    return dict(zip(question.players, player_estimates(question).shares.tolist(), strict=True))
