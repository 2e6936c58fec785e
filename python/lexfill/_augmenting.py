"""Finds a text's unknown words, and gives a system options for the text."""

from __future__ import annotations

from typing import Any

from ._calls import File, Files, Names, Terms, Text, Texts, run_job
from ._parameters import documented


@documented
def oov(
    texts: Texts,
    *,
    ini: File | None = None,
    table: File | None = None,
    encoding: str | None = None,
    moses: File | None = None,
    unknowns: File | None = None,
    target_vocabulary: File | None = None,
    as_is: bool = False,
    model: File | None = None,
    class_: Names | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> dict[str, Any]:
    """List the words of `texts` that a system cannot translate.

    `texts` is a file, a list of sentences, or a list of either. The result's `words`
    each have a `word`, a `count` and a `class`, and its `extent` says how much of the
    text is unknown.
    """
    return dict(run_job("oov", locals(), inputs="texts"))


@documented
def augment(
    input: Texts,
    output: File,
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
    review: File | None = None,
    translation: Text | None = None,
    fill: Names | None = None,
    select: str = "all",
    k: int | None = None,
    no_copy: bool = False,
    without: Names | None = None,
    raw: bool = False,
    min_confidence: float | None = None,
    block: Files | None = None,
    dev_source: Text | None = None,
    dev_reference: Text | None = None,
    form: str | None = None,
    filter: bool = False,
    binarize: str | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> dict[str, Any]:
    """Give a system options for the unknown words, rare words, phrases and terms.

    `input` is a file, a list of sentences, or a list of either. The new system goes to
    the folder `output`, and its ini is `moses.ini` there. The result lists the `files`
    that were written, and counts the new `entries`.
    """
    return dict(run_job("augment", locals(), inputs="input", others="output"))
