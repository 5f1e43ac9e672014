"""The one road to a game's forecast.

slates     `forecast_game`. A `Slate` settles the earlier games, the prior season, the opponent and each team's requests
fixtures   who plays whom, and where
report     an injury report in the season's own players; `news` is one team's part of it
side       one team's simulated games; `facing` sets two teams' against each other
game       both teams' forecasts, and their tables
under_way  a game so far, from a file or as typed
"""
