"""Five-player units: what a team played, what it will play, and what it would have to change."""

import os

__version__ = "0.3.0"


def use_one_thread() -> None:
    """The matrices are small, so further threads would only spin. It takes effect if NumPy has not yet loaded."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
