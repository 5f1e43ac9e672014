"""The one road to a game's forecast.

ways_in    `forecast_game`, and the functions that give one of its tables
slates     a `Slate` settles the earlier games, the prior season, the opponent and each team's requests
fixtures   who plays whom, and where
report     an injury report in the season's own players; `news` is one team's part of it
matchup    two teams' simulated games, with their weights
side       one team's simulated games; `facing` sets two teams' against each other
game       both teams' forecasts, and their tables
bets       the chance of passing a line; `chances` is that of winning through a game; `samples` exports games
under_way  a game so far, from a file or as typed
"""
