"""Gives a Moses system options for unknown words, rare words, phrases and terms.

`train` learns a model from the system's phrase table, and from word vectors and
dictionaries if they are given. `augment` writes a copy of the system with new options
for a text, and a `Marker` adds them to single lines. `adapt` adapts a system to a
domain from monolingual text. `score` and `compare` measure translations.

Keyword arguments are the command line's flags, with underscores for hyphens.
"""

from ._lexfill import (
    Candidate,
    InputError,
    JobError,
    Marker,
    Model,
    __version__,
    adapt,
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
    "adapt",
    "augment",
    "compare",
    "mark",
    "oov",
    "score",
    "train",
]
