"""Gives a Moses system options for unknown words, rare words, phrases and terms.

`train` learns a model from the system's phrase table, and from word vectors and
dictionaries if they are given. `adapt` adapts a system to a domain from monolingual
text. `augment` writes a copy of the system with new options for a text, and a `Marker`
adds them to single lines. `decode` translates, and `run` does a whole job from a TOML
file. `corpus_bleu` and its kin, `score` and `compare` measure translations.

Keyword parameters are the command line's flags, with underscores for hyphens.
"""

from ._augmenting import augment, oov
from ._decoding import decode, run
from ._lexfill import InputError, JobError, __version__
from ._marking import Marker, mark
from ._metrics import (
    corpus_bleu,
    corpus_chrf,
    corpus_ter,
    sentence_bleu,
    sentence_chrf,
    sentence_ter,
)
from ._model import Candidate, Model
from ._scores import BLEUScore, CHRFScore, Score, TERScore
from ._scoring import compare, score
from ._training import adapt, train

__all__ = [
    "BLEUScore",
    "CHRFScore",
    "Candidate",
    "InputError",
    "JobError",
    "Marker",
    "Model",
    "Score",
    "TERScore",
    "__version__",
    "adapt",
    "augment",
    "compare",
    "corpus_bleu",
    "corpus_chrf",
    "corpus_ter",
    "decode",
    "mark",
    "oov",
    "run",
    "score",
    "sentence_bleu",
    "sentence_chrf",
    "sentence_ter",
    "train",
]
