"""Whether a feed says enough about who was on court for its game to be kept."""

from scrapers.game import Game, Kind, Refusal

MAX_SHARE_INFERRED = 0.5


def check_evidence(game: Game) -> None:
    """Refuse a reconstructed game whose fives are more guess than record."""
    if not any(event.kind is Kind.SUBSTITUTION for event in game.events):
        raise Refusal("it has no substitutions, so who was on court can't be known; use a source that records them")
    for team in (game.away, game.home):
        stints = [stint for stint in game.stints if stint.team == team]
        inferred = [stint for stint in stints if stint.reason]
        share = sum(stint.end - stint.start for stint in inferred) / stints[-1].end
        if share > MAX_SHARE_INFERRED:
            longest = max(inferred, key=lambda stint: stint.end - stint.start)
            raise Refusal(f"the five of {team} would be a guess for {share:.0%} of the game: {longest.reason}")
