"""The game chain: one game, played many times. Its state knows the clock, the score and the fouls.

clock     the steps of a game, relative to its own periods
score     the margin, a random walk that both teams share
fouls     each player's rate of fouls
squad     who may play, and each one's habits
state     a moment of a game, real or simulated
start     the state that simulated games start from
inputs    what the jump is told
jump      the chance of each next five
rules     what it must obey: foul-outs and requests
play      a team's simulated games, which `stints` puts together
drive     those games, made to meet the forecast minutes and the requests
outcomes  tables from them

`parameters` loads what was fitted.
"""
