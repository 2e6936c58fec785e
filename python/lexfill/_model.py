"""Translates single words with a model."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from . import _lexfill
from ._calls import File, Files, to_json
from ._parameters import documented


class Candidate(NamedTuple):
    """A proposed translation of a word.

    Its `confidence` is the chance that it is right. Its `signal` names the candidate
    source that proposed it, such as "compound", or is "copy" for the word itself.
    """

    target: str
    confidence: float
    signal: str

    def __repr__(self) -> str:
        fields = f"target={self.target!r}, confidence={self.confidence:.3f}"
        return f"Candidate({fields}, signal={self.signal!r})"


class Model:
    """A model that `train` wrote.

    Threads and forked processes may share it. A pickle holds the whole model, and so
    needs no file.
    """

    @documented
    def __init__(self, path: File, *, threads: int | None = None) -> None:
        """Read the model from the file at `path`."""
        self._path = os.fspath(path)
        self._threads = threads
        self._model = _lexfill.Model(path, None, threads)

    @documented
    def translate(
        self,
        words: Sequence[str],
        *,
        k: int | None = None,
        raw: bool = False,
        min_confidence: float | None = None,
        block: Files | None = None,
        explain: bool = False,
        threads: int | None = None,
    ) -> list[list[Candidate]]:
        """Return a list of candidates for each of the `words`, best first."""
        settings = dict(locals())
        del settings["self"], settings["words"], settings["threads"]
        threads = self._threads if threads is None else threads
        lists = self._model.translate(words, to_json(settings), threads)
        return [list(map(Candidate._make, candidates)) for candidates in lists]

    def __repr__(self) -> str:
        return f"Model({self._path!r})"

    def __getstate__(self) -> tuple[str, int | None, bytes]:
        return self._path, self._threads, self._model.content()

    def __setstate__(self, state: tuple[str, int | None, bytes]) -> None:
        self._path, self._threads, content = state
        self._model = _lexfill.Model(self._path, content, self._threads)
