"""Translates sentences, and runs whole jobs."""

from __future__ import annotations

import shlex
from typing import Any

from ._calls import File, Names, Text, run_job
from ._parameters import documented


@documented
def decode(
    sentences: Text,
    *,
    ini: File,
    moses: File | None = None,
    flags: Names | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> list[str]:
    """Translate a list of `sentences`, or the file at a `pathlib.Path`.

    The sentences must be tokenised, escaped and cased like the system's table. They
    are decoded by `moses` if that is given, and otherwise by lexfill's own decoder.
    """
    if isinstance(sentences, str):
        raise TypeError("give a list of sentences, or a file as a pathlib.Path")
    if isinstance(flags, str):
        flags = shlex.split(flags)
    # As the only item of a list of texts, the sentences are never taken for paths.
    arguments = {**locals(), "sentences": [sentences]}
    return list(run_job("decode", arguments, inputs="sentences"))


@documented
def run(
    config: File,
    *,
    output: File | None = None,
    moses: File | None = None,
    system: str | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> dict[str, Any]:
    """Train, adapt, augment, decode and report as the TOML file `config` says.

    Finished steps are reused. Returns what the folder's results.json holds.
    """
    return dict(run_job("run", locals(), inputs="config"))
