"""The models. Each is one module that makes a `Model`, and the commands and pages take their choices from this list."""

from lineups.forecast.models import fixed, halved, learned, naive
from lineups.forecast.models.interface import Model

# Best first. The first is the default.
MODELS = {model.name: model for model in (learned.MODEL, halved.MODEL, fixed.MODEL, naive.MODEL)}
DEFAULT_MODEL = next(iter(MODELS))

__all__ = ["DEFAULT_MODEL", "MODELS", "Model"]
