"""The one place that works out who is on court, for every format."""

from scrapers.court.reconstruct import reconstruct

__all__ = ["reconstruct"]
