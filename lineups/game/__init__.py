"""The game chain: two teams play one game many times, possession by possession.

clock           the steps of a game, relative to its own periods
squad           who may play, with each one's habits and weights; `fouls` has the limit
state, start    a moment of a game, and the simulated games' first one
strength        what the players who are left are worth
features        what the jump is told before the tip; `state_features`, what it is told at a dead ball
jump            the chance of each next five; `rules` is what it must obey
possession      one play, credited to the ten on court
loop            whole games
play            the way in: it fills the loop's `records`, and runs it on every core
weighting       the one set of weights under which those games meet the forecast and the requests
outcomes        tables from them, with `units` and `box`

From `state_features` to `loop` the code is compiled: see `compiling`. `parameters` loads what was fitted.
"""
