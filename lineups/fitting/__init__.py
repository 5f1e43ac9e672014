"""Fit the forecast model's parameters: `python -m lineups.forecast.refit`. It needs the `refit` extra."""
