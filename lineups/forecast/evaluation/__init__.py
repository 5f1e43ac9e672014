"""How wrong forecasts were: `backtests` makes the long table, `scoring` scores it, and `record` is the track record."""
