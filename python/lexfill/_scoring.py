"""Scores several systems' translations, and tests their differences."""

from __future__ import annotations

from typing import Any

from ._calls import File, Files, Names, Terms, Text, Texts, run_job
from ._parameters import documented


@documented
def score(
    references: Texts,
    input: Texts,
    *,
    metrics: Names | None = None,
    language_pair: str | None = None,
    num_refs: int | None = None,
    encoding: str | None = None,
    sentence_level: bool = False,
    tokenize: str | None = None,
    lowercase: bool = False,
    smooth_method: str = "exp",
    smooth_value: float | None = None,
    force: bool = False,
    chrf_char_order: int | None = None,
    chrf_word_order: int | None = None,
    chrf_beta: int | None = None,
    chrf_whitespace: bool = False,
    chrf_lowercase: bool = False,
    chrf_eps_smoothing: bool = False,
    ter_case_sensitive: bool = False,
    ter_normalized: bool = False,
    ter_no_punct: bool = False,
    ter_asian_support: bool = False,
    confidence: bool = False,
    confidence_n: int | None = None,
    paired_bs: bool = False,
    paired_bs_n: int | None = None,
    paired_ar: bool = False,
    paired_ar_n: int | None = None,
    format: str = "json",
    score_only: bool = False,
    width: int | None = None,
    short: bool = False,
    seed: int = 12345,
    threads: int | None = None,
) -> dict[str, Any]:
    """Score the translations `input` against `references`, as sacreBLEU's command does.

    Each of the two is a file, a list of sentences, or a list of either. The result's
    `systems` each have a `name`, and one of their `figures` for each metric.
    """
    return dict(run_job("score", locals(), inputs="input", others="references"))


@documented
def compare(
    translations: Texts,
    *,
    reference: Texts | None = None,
    source: Text | None = None,
    lexicon: Files | None = None,
    terms: Terms | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    html: File | None = None,
    tokenize: str | None = None,
    synonyms: File | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> dict[str, Any]:
    """Score `translations`, and test whether each differs significantly from the first.

    Each translation is a file or a list of sentences. Returns what the command
    `lexfill compare --json` prints.
    """
    return dict(run_job("compare", locals(), inputs="translations"))
