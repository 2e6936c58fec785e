# The types of the extension module, whose code and docstrings are in python/src/lib.rs.

from collections.abc import Sequence
from os import PathLike
from typing import Any, TypeAlias, final

_Path: TypeAlias = str | PathLike[str]
_Paths: TypeAlias = _Path | Sequence[_Path]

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
__version__: str

class InputError(ValueError): ...
class JobError(RuntimeError): ...

@final
class Candidate:
    @property
    def target(self) -> str: ...
    @property
    def confidence(self) -> float: ...
    @property
    def signal(self) -> str: ...

@final
class Model:
    def __new__(cls, path: _Path) -> Model: ...
    def translate(
        self, words: Sequence[str], **settings: Any
    ) -> list[list[Candidate]]: ...

@final
class Marker:
    def __new__(cls, *, seed: int = 1, **settings: Any) -> Marker: ...
    def mark(self, line: str) -> str: ...

def train(output: _Path, *, seed: int = 1, **settings: Any) -> str: ...
def adapt(output: _Path, *, seed: int = 1, **settings: Any) -> dict[str, Any]: ...
def oov(texts: _Paths, *, seed: int = 1, **settings: Any) -> dict[str, Any]: ...
def augment(
    input: _Paths, output: _Path, *, seed: int = 1, **settings: Any
) -> dict[str, Any]: ...
def mark(line: str, *, seed: int = 1, **settings: Any) -> str: ...
def score(
    references: _Paths, input: _Paths, *, seed: int = 12345, **settings: Any
) -> dict[str, Any]: ...
def compare(
    translations: _Paths, *, seed: int = 1, **settings: Any
) -> dict[str, Any]: ...
