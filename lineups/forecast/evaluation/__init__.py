"""How wrong forecasts were.

backtests     the long table of past forecasts; `availability` reads who could play in them
scoring       its errors
record        the track record
"""
