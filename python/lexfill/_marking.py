"""Gives single lines their options as Moses' XML markup."""

from __future__ import annotations

from . import _lexfill
from ._calls import File, Files, Names, Terms, Text, to_json, with_files
from ._parameters import documented


class Marker:
    """Reads a system once, and then gives single lines their options as markup."""

    @documented
    def __init__(
        self,
        *,
        model: File | None = None,
        ini: File | None = None,
        table: File | None = None,
        encoding: str | None = None,
        moses: File | None = None,
        unknowns: File | None = None,
        target_vocabulary: File | None = None,
        as_is: bool = False,
        source_lang: str | None = None,
        target_lang: str | None = None,
        lexicon: Files | None = None,
        terms: Terms | None = None,
        source_column: str | None = None,
        target_column: str | None = None,
        keep: Text | None = None,
        fill: Names | None = None,
        select: str = "all",
        k: int | None = None,
        no_copy: bool = False,
        without: Names | None = None,
        raw: bool = False,
        min_confidence: float | None = None,
        block: Files | None = None,
        form: str | None = None,
        filter: bool = False,
        seed: int = 1,
        threads: int | None = None,
    ) -> None:
        """Read the system and the user's files."""
        settings = dict(locals())
        del settings["self"], settings["seed"], settings["threads"]
        with with_files(settings):
            self._marker = _lexfill.Marker(to_json(settings), seed, threads)

    def mark(self, line: str) -> str:
        """Return the line with tags around the words and phrases that have options."""
        return self._marker.mark(line)


@documented
def mark(
    line: str,
    *,
    model: File | None = None,
    ini: File | None = None,
    table: File | None = None,
    encoding: str | None = None,
    moses: File | None = None,
    unknowns: File | None = None,
    target_vocabulary: File | None = None,
    as_is: bool = False,
    source_lang: str | None = None,
    target_lang: str | None = None,
    lexicon: Files | None = None,
    terms: Terms | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    keep: Text | None = None,
    fill: Names | None = None,
    select: str = "all",
    k: int | None = None,
    no_copy: bool = False,
    without: Names | None = None,
    raw: bool = False,
    min_confidence: float | None = None,
    block: Files | None = None,
    form: str | None = None,
    filter: bool = False,
    seed: int = 1,
    threads: int | None = None,
) -> str:
    """Return one line with its options as markup. For more, a `Marker` is quicker."""
    settings = dict(locals())
    del settings["line"]
    return Marker(**settings).mark(line)
