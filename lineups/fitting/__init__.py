"""Fit the shipped parameters, as `make parameters` does. It needs the `refit` extra."""
