"""How possessions go, whoever the coach puts on court.

plays       how long a play lasts and how it ends, by the clock and the lead
tallies     a season's events, counted by stint and by player
style       a league's pace, shooting and fouling on a day, and each team's pace
weights     each player's part in his five's shots, rebounds and so on
winning     the chance of winning, and the margin to expect, from any moment
ball        who has the ball, through a real game
parameters  what was fitted
"""
