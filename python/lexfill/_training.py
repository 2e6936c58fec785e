"""Learns a model of a system, and adapts a system to a domain."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ._calls import File, Files, Terms, Text, Texts, run_job
from ._parameters import documented


@documented
def train(
    output: File,
    *,
    ini: File | None = None,
    table: File | None = None,
    encoding: str | None = None,
    moses: File | None = None,
    unknowns: File | None = None,
    target_vocabulary: File | None = None,
    as_is: bool = False,
    source_lang: str | None = None,
    target_lang: str | None = None,
    source_vectors: File | None = None,
    target_vectors: File | None = None,
    max_targets: int | None = None,
    dictionary: Files | None = None,
    reversed_dictionary: Files | None = None,
    dev_source: Text | None = None,
    dev_reference: Text | None = None,
    source_features: Files | None = None,
    target_features: Files | None = None,
    titles: Files | None = None,
    pivot: Files | None = None,
    langlinks: File | None = None,
    pages: File | None = None,
    method: str = "ensemble",
    retrieval: str = "csls",
    rank: int | None = None,
    lambda_: float = 0.0,
    mapping: str = "linear",
    combine: str = "backoff",
    alpha: float | Sequence[float] | None = None,
    self_learning: int | None = None,
    max_seeds: int | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> str:
    """Learn from a system's phrase table, and from vectors and dictionaries if given.

    Writes the model to the file `output`, and returns a summary.
    """
    summary: str = run_job("train", locals(), others="output")
    return summary


@documented
def adapt(
    output: File,
    *,
    source_text: Texts | None = None,
    target_text: Texts | None = None,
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
    min_confidence: float | None = None,
    block: Files | None = None,
    source_vectors: File | None = None,
    target_vectors: File | None = None,
    max_targets: int | None = None,
    dictionary: Files | None = None,
    reversed_dictionary: Files | None = None,
    dev_source: Text | None = None,
    dev_reference: Text | None = None,
    source_features: Files | None = None,
    target_features: Files | None = None,
    titles: Files | None = None,
    pivot: Files | None = None,
    langlinks: File | None = None,
    pages: File | None = None,
    method: str = "ensemble",
    retrieval: str = "csls",
    rank: int | None = None,
    lambda_: float = 0.0,
    mapping: str = "linear",
    combine: str = "backoff",
    alpha: float | Sequence[float] | None = None,
    self_learning: int | None = None,
    max_seeds: int | None = None,
    seed: int = 1,
    threads: int | None = None,
) -> dict[str, Any]:
    """Adapt a system to the domain of `source_text` and `target_text`.

    Writes the adapted system to the folder `output`, with a model for augmenting it.
    Returns what was learned: `changes` lists the words whose translation has changed,
    and `obstacle` says why not all could be learned.
    """
    return dict(run_job("adapt", locals(), others="output"))
