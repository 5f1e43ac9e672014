"""The views of the Lineups page."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

from lineups import ratings, rotations
from lineups.cache import memoize
from lineups.rotations import Filter
from lineups.rotations.factors import NO_EVENTS
from lineups.rotations.league import REGULAR_MINUTES
from lineups.season import Season, labels
from lineups.ui import charts, grids, page, pick, text, url
from lineups.ui.analysis import filters, result_tables, rotation_charts
from lineups.ui.cache import disk_cached

SIZES = {5: "Five", 4: "Four", 3: "Three", 2: "Two"}
FIGURES = {"ratings": "Ratings", "factors": "Four factors", "factors_off": "Four factors, off court"}
HEADLINES = ("swing", "adjusted_net", "expected_net", "net_rating")


@dataclass(frozen=True)
class Chosen:
    """What the visitor has chosen. With no team it is the whole league."""

    season: Season
    prior: Season | None
    team: str | None
    keep: Filter

    @cached_property
    def selection(self) -> rotations.TeamGames:
        return filters.selected(self.season, str(self.team), self.keep)


@memoize(8)
def _ratings(season: Season, prior: Season | None) -> ratings.Ratings | None:
    try:
        return ratings.rate(season, prior=prior)
    except ratings.CannotRate:
        return None


@memoize(32)
def _team_groups(season: Season, prior: Season | None, team: str, keep: Filter, size: int, least: int) -> pd.DataFrame:
    return rotations.combinations(filters.selected(season, team, keep), size, least, _ratings(season, prior))


@disk_cached(16)
def _league_groups(season: Season, prior: Season | None, keep: Filter, size: int, least: int) -> pd.DataFrame:
    return rotations.league_combinations(season, size, least, keep, _ratings(season, prior))


@memoize(32)
def _on_off(season: Season, prior: Season | None, team: str, keep: Filter, least: int) -> pd.DataFrame:
    return rotations.on_off(filters.selected(season, team, keep), least, _ratings(season, prior))


@disk_cached(8)
def _league_on_off(season: Season) -> pd.DataFrame:
    return rotations.league_on_off(season)


@disk_cached(16)
def _league_teams(season: Season, keep: Filter) -> pd.DataFrame:
    return rotations.league_teams(season, keep)


def groups(chosen: Chosen) -> None:
    season, prior = chosen.season, chosen.prior
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        size = url.switch("Players together", "size", SIZES, format_func=SIZES.get)
        least = _pick_minimum(chosen)
        with page.refusals():
            if chosen.team:
                table = _team_groups(season, prior, chosen.team, chosen.keep, size, least)
            else:
                table = _league_groups(season, prior, chosen.keep, size, least)
    names = {"players": grids.text("Players")}
    expected = {}
    if rated := _ratings(season, prior):
        about = (
            "The whole season's ratings of all ten on court, blended with the group's own result by its possessions."
        )
        expected["expected_net"] = grids.signed("Expected", help=f"In {rated.unit}. {about}")
    league = _league_groups(season, prior, Filter(), size, REGULAR_MINUTES)
    among = f"the league's groups of {SIZES[size].lower()} that played {REGULAR_MINUTES} minutes or more in the season"
    _show(chosen, table, f"groups of {size}", names, expected | _rating_columns(table), league, among)


def teams(chosen: Chosen) -> None:
    with page.refusals():
        table = _league_teams(chosen.season, chosen.keep)
    table = table.assign(team_name=table["team"].map(labels.team_names(chosen.season)))
    names = {"team_name": grids.text("Team")}
    _show(chosen, table, "teams", names, _rating_columns(table), table, "these teams")


def on_off(chosen: Chosen) -> None:
    team = str(chosen.team)
    table = _on_off(chosen.season, chosen.prior, team, chosen.keep, _pick_minimum(chosen))
    columns = {}
    if table["net_rating"].notna().any():
        columns = {
            "swing": grids.signed("On/off", help="The team's net rating with the player on court, minus that without."),
            "swing_low": grids.signed("On/off low", help="The low end of the difference's 95% interval."),
            "swing_high": grids.signed("On/off high", help="The high end of the difference's 95% interval."),
            "net_rating": grids.signed("Net on"),
            "net_rating_off": grids.signed("Net off", help="All the rest of the time, with games missed."),
            **{key: result_tables.RATINGS[key] for key in ("offensive_rating", "defensive_rating")},
        }
    elif table["plus_minus_rate_off"].notna().any():
        about = f"{_rate_heading(chosen)} with the player on court, minus that without."
        columns = {
            "swing": grids.signed("On/off", help=about),
            "swing_low": grids.signed("On/off low", help="The low end of the difference's 95% interval."),
            "swing_high": grids.signed("On/off high", help="The high end of the difference's 95% interval."),
            "plus_minus_rate_off": grids.signed(f"{_rate_heading(chosen)}, off court"),
        }
    if "adjusted_net" in table:
        about = (
            "The player's rating for the whole season, which allows for team-mates and opponents. See the Players page."
        )
        columns["adjusted_net"] = grids.signed("Adjusted", help=about)
    _show_splits(chosen, table, "on and off", {"player": grids.text("Player")}, columns)
    names = table["player_id"].map(labels.short_names(chosen.season, team))
    _show_intervals(names, table["swing"], table["swing_high"], "On/off, with 95% interval")


def with_or_without(chosen: Chosen) -> None:
    names = _roster(chosen)
    players = url.several("Players", "player", names, list(names)[:2], format_func=names.get)
    if not players:
        page.empty("Choose one or more players to see the team with and without each of them.")
    with page.refusals():
        ways = rotations.with_or_without(chosen.selection, players)
    sides = {"on": grids.text("On court"), "off": grids.text("Off court")}
    _show_splits(chosen, ways, "with or without", sides, _rating_columns(ways))
    _show_intervals(
        ways["on"].replace("", "None"), ways["net_rating"], ways["net_high"], "Net rating, with 95% interval"
    )


def player_rates(chosen: Chosen) -> None:
    if chosen.selection.events.empty:
        page.empty(text.sentence(NO_EVENTS))
    names, (left, right) = _roster(chosen), st.columns(2)
    with left:
        on = url.several("With these on court", "on", names, format_func=names.get, placeholder="Anyone")
    with right:
        off = url.several("With these off court", "off", names, format_func=names.get, placeholder="Anyone")
    with page.refusals():
        table = rotations.player_rates(chosen.selection, on, off)
    if table.empty:
        page.empty("The team never played that way in the time that the filters keep.")
    counts = {"points": "Points", "shots": "Shots", "threes_tried": "Threes tried", "rebounds": "Rebounds"}
    counts |= {"assists": "Assists", "turnovers": "Turnovers"}
    columns = {
        "player": grids.text("Player"),
        "minutes": grids.decimal("Minutes"),
        "usage_pct": grids.decimal("Usage %", help="The share of the team's shots, trips to the line and turnovers."),
        **{f"{count}_per_36": grids.decimal(heading) for count, heading in counts.items()},
        "true_shooting_pct": grids.decimal("TS%", help="True shooting: half the points per shot or trip to the line."),
    }
    st.caption("Counts are per 36 minutes.")
    result_tables.show(table, _file_name(chosen, "player rates"), columns, height=grids.tall(table))


def _roster(chosen: Chosen) -> dict[str, str]:
    """The team's players, busiest first, and then those who played against it in the chosen games."""
    names = chosen.season.names
    own = {player: names[player] for player in labels.short_names(chosen.season, str(chosen.team))}
    opposing = sorted(chosen.selection.opposing_players, key=names.__getitem__)
    return own | {player: f"{names[player]}, opposing" for player in opposing}


def _pick_minimum(chosen: Chosen) -> int:
    """For a team, by default a hundredth of the time kept, up to 50 minutes."""
    if chosen.team:
        default = min(int(chosen.selection.spells["seconds"].sum() / 6000), 50)
    else:
        default = REGULAR_MINUTES if chosen.keep == Filter() and len(chosen.season.games) >= 100 else 10
    return url.number("Minimum minutes", "minimum", 0, 100_000, default, step=10, width=160)


def _rate_heading(chosen: Chosen) -> str:
    last = chosen.selection.games.iloc[-1] if chosen.team else chosen.season.games.iloc[-1]
    return f"+/- per {last['regulation_periods'] * last['period_seconds'] / 60:g} min"


def _rating_columns(table: pd.DataFrame) -> dict[str, Any]:
    return result_tables.RATINGS if table["net_rating"].notna().any() else {}


def _count_columns(chosen: Chosen, table: pd.DataFrame) -> dict[str, Any]:
    """The columns that need no possessions. Where those are lacking, plus-minus per game length stands in."""
    columns = {"games": grids.count("Games"), "plus_minus": grids.signed_count("+/-")}
    stints = chosen.selection.stints if chosen.team else chosen.season.stints
    if table["scored_minutes"].any():
        if stints["points_for"].isna().any():
            columns["scored_minutes"] = grids.decimal("Minutes with a score")
        if stints["possessions_for"].isna().any():
            columns["plus_minus_rate"] = grids.signed(_rate_heading(chosen), help="Over the minutes with a score.")
    return columns


def _show_splits(chosen: Chosen, table: pd.DataFrame, title: str, names: dict[str, Any], main: dict[str, Any]) -> None:
    among = f"the on-court figures of the league's players with {REGULAR_MINUTES} minutes or more in the season"
    _show(chosen, table, title, names, main, _league_on_off(chosen.season), among)


def _show(
    chosen: Chosen,
    table: pd.DataFrame,
    title: str,
    names: dict[str, Any],
    main: dict[str, Any],
    league: pd.DataFrame,
    among: str,
) -> None:
    """A table with its `names` first, then its `main` figures or its four factors, coloured against `league`."""
    if table.empty:
        page.empty("Nobody played that long. Lower the minimum of minutes.")
    table = rotations.with_percentiles(table, league)
    has_percentiles = table.columns.str.endswith("_percentile").any()
    figures, as_percentiles = "ratings", False
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        if table["efg_pct"].notna().any():
            offered = [key for key in FIGURES if key != "factors_off" or "efg_pct_off" in table]
            figures = url.switch("Figures", "figures", offered, format_func=FIGURES.get, label_visibility="collapsed")
        if has_percentiles:
            as_percentiles = url.toggle("Show percentiles", "percentiles")
    minutes = {"minutes": grids.decimal("Minutes")}
    if figures == "ratings":
        columns = (
            names
            | {key: main[key] for key in HEADLINES if key in main}
            | minutes
            | main
            | _count_columns(chosen, table)
        )
    else:
        columns = names | result_tables.factor_columns("_off" if figures == "factors_off" else "") | minutes
    if not chosen.team and "team_name" not in table:
        table = table.assign(team_name=table["team"].map(labels.team_names(chosen.season)))
        first, second, *rest = columns.items()
        columns = dict([first, second, ("team_name", grids.text("Team")), *rest])
    result_tables.show(table, _file_name(chosen, title), columns, as_percentiles, height=grids.tall(table))
    if has_percentiles:
        st.caption(f"Blue is better and orange worse, by percentile among {among}.")
    if table["efg_pct"].isna().all():
        st.caption(f"There are no four factors, since {NO_EVENTS}.")


def _file_name(chosen: Chosen, title: str) -> str:
    return f"{pick.season_name()} {chosen.team or 'league'} {title}"


def _show_intervals(names: pd.Series, values: pd.Series, highs: pd.Series, title: str) -> None:
    if (rated := values.notna()).any():
        charts.show(rotation_charts.intervals(names[rated], values[rated], highs[rated], title), "intervals", title)
