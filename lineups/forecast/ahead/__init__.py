"""Further ahead than one game.

wins       how many of some games a team will win, when its strength is itself in doubt
playoffs   a playoff series
standings  each team's wins at the end of the regular season
"""
