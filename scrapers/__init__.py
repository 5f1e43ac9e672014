"""Bytes to events to stints."""
