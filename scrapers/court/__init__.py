"""The one place that works out who is on court, for every format."""

from scrapers.court.reconstruct import reconstruct
from scrapers.court.trust import check_evidence

__all__ = ["check_evidence", "reconstruct"]
