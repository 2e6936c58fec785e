"""Passes a call's arguments to the Rust library, which takes files and JSON.

Sentences and terms that are given as Python values go into temporary files.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Union

from . import _lexfill

File = Union[str, "os.PathLike[str]"]
Files = Union[File, Sequence[File]]
#: A file, or its sentences.
Text = Union[File, Iterable[str]]
#: One text, or a list of texts.
Texts = Union[Text, Sequence[Text]]
TermPairs = Mapping[str, Union[str, Sequence[str]]]
Terms = Union[File, TermPairs, Sequence[Union[File, TermPairs]]]
#: One name, or a list of names.
Names = Union[str, Sequence[str]]

#: The keyword parameters of the types `Text` and `Texts`.
_TEXT_SETTINGS = ["dev_source", "dev_reference", "keep", "source", "translation"]
_TEXTS_SETTINGS = ["source_text", "target_text", "reference"]
#: Matches a string that is meant as a path, even if there is no such file.
_PATH = re.compile(r"\S*[/\\]\S*|\S+\.\w+|-")


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def _names_a_file(item: object) -> bool:
    """Tell a path from a sentence, in a list that may hold either."""
    if isinstance(item, str):
        return os.path.exists(item) or _PATH.fullmatch(item) is not None
    return True


class TemporaryFiles:
    """Turns the texts and terms of one call into files."""

    def __init__(self, folder: str, encoding: str | None) -> None:
        self.folder = folder
        self._encoding = encoding or "utf-8"

    def text(self, text: Any, name: str) -> File:
        """Return the path of a file that holds the text."""
        if isinstance(text, (str, os.PathLike)):
            return text
        lines = []
        for number, sentence in enumerate(text, 1):
            if not isinstance(sentence, str):
                raise TypeError(f"{name}: sentence {number} is not a string")
            lines.append(sentence.rstrip("\r\n") + "\n")
            if lines[-1].count("\n") > 1:
                raise ValueError(f"{name}: sentence {number} has a line break")
        # A list of words to keep is no text of the system's, and is always UTF-8.
        encoding = "utf-8" if name == "keep" else self._encoding
        path = Path(self.folder, name)
        path.write_bytes("".join(lines).encode(encoding))
        return path

    def texts(self, texts: Any, name: str) -> list[File]:
        """Return a path for each text, where a plain list of sentences is one text."""
        if is_path(texts):
            return [texts]
        items = list(texts)
        if all(map(is_path, items)) and not all(map(_names_a_file, items)):
            return [self.text(items, name)]
        return [self.text(text, f"{name}-{n}") for n, text in enumerate(items, 1)]

    def termbases(self, terms: Any) -> list[File]:
        """Return a path for each termbase. An empty dict needs none."""
        items = [terms] if is_path(terms) or isinstance(terms, Mapping) else terms
        paths = []
        for number, item in enumerate(items, 1):
            if not isinstance(item, Mapping):
                paths.append(item)
            elif item:
                path = Path(self.folder, f"terms-{number}.json")
                path.write_text(json.dumps(dict(item), indent=0), encoding="utf-8")
                paths.append(path)
        return paths


def to_json(settings: Mapping[str, Any]) -> str:
    """Write the settings as JSON. One that is `None` keeps its default."""
    given = {name: value for name, value in settings.items() if value is not None}
    return json.dumps(given, default=os.fspath)


@contextmanager
def with_files(settings: dict[str, Any]) -> Iterator[TemporaryFiles]:
    """Replace the texts and terms among the settings by files, for the time being."""
    with TemporaryDirectory(prefix="lexfill-") as folder:
        files = TemporaryFiles(folder, settings.get("encoding"))
        for name, value in settings.items():
            if value is None:
                continue
            if name in _TEXT_SETTINGS:
                settings[name] = files.text(value, name)
            elif name in _TEXTS_SETTINGS:
                settings[name] = files.texts(value, name)
            elif name == "terms":
                settings[name] = files.termbases(value)
        yield files


def run_job(
    job: str, arguments: Mapping[str, Any], inputs: str = "", others: str = ""
) -> Any:
    """Run a job with a function's `locals()`, and return its result.

    `inputs` names the argument with the job's texts, and `others` the one with its
    output or its references. All further arguments are settings.
    """
    settings = dict(arguments)
    seed, threads = settings.pop("seed", 1), settings.pop("threads")
    given = {name: settings.pop(name) for name in (inputs, others) if name}
    with with_files(settings) as files:
        input_paths = files.texts(given.get(inputs, []), inputs)
        other_paths = files.texts(given.get(others, []), others)
        result = _lexfill.run_job(
            job, input_paths, other_paths, to_json(settings), seed, threads
        )
        # A result names its texts by their paths, of which a temporary one is useless.
        temporary_folder = json.dumps(files.folder + os.sep, ensure_ascii=False)[1:-1]
        return json.loads(result.replace(temporary_folder, ""))
