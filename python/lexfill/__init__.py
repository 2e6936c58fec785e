"""Gives a Moses translation system options for the words that it has never seen.

Keyword arguments are the command line's flags, with underscores for hyphens.
"""

from ._lexfill import (
    Candidate,
    InputError,
    JobError,
    Marker,
    Model,
    __version__,
    augment,
    compare,
    mark,
    oov,
    score,
    train,
)

__all__ = [
    "Candidate",
    "InputError",
    "JobError",
    "Marker",
    "Model",
    "__version__",
    "augment",
    "compare",
    "mark",
    "oov",
    "score",
    "train",
]
