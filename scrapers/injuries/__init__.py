"""Injury reports as rows: the league's own as a PDF or as text, a table, or a plain list of names."""

from scrapers.injuries.entries import Entry, Known, Matchup
from scrapers.injuries.reading import read_listing

__all__ = ["Entry", "Known", "Matchup", "read_listing"]
