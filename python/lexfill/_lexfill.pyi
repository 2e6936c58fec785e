# The types of the extension module, whose code is in python/src/lib.rs.

from collections.abc import Sequence
from os import PathLike
from typing import TypeAlias, final

_Path: TypeAlias = str | PathLike[str]

__version__: str

class InputError(ValueError): ...
class JobError(RuntimeError): ...

@final
class Model:
    def __new__(
        cls, path: _Path, content: bytes | None, threads: int | None
    ) -> Model: ...
    def content(self) -> bytes: ...
    def translate(
        self, words: Sequence[str], settings: str, threads: int | None
    ) -> list[list[tuple[str, float, str]]]: ...

@final
class Marker:
    def __new__(cls, settings: str, seed: int, threads: int | None) -> Marker: ...
    def mark(self, line: str) -> str: ...

@final
class Metric:
    def __new__(cls, settings: str) -> Metric: ...

def run_job(
    name: str,
    inputs: Sequence[_Path],
    others: Sequence[_Path],
    settings: str,
    seed: int,
    threads: int | None,
) -> str: ...
def score_sentences(
    hypotheses: Sequence[str],
    references: Sequence[Sequence[str | None]],
    metric: Metric,
    threads: int | None,
) -> tuple[str, float, str | None, list[tuple[str, list[float]]]]: ...
def default_settings() -> str: ...
