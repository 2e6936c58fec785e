"""Scores sentences by BLEU, chrF and TER, with sacreBLEU's arguments and results."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from . import _lexfill
from ._calls import to_json
from ._parameters import documented
from ._scores import BLEUScore, CHRFScore, TERScore


@lru_cache
def _metric(**settings: Any) -> _lexfill.Metric:
    return _lexfill.Metric(to_json(settings))


def _as_corpus(references: Sequence[str]) -> list[list[str]]:
    if isinstance(references, str):
        raise TypeError("references must be a list of strings")
    return [[reference] for reference in references]


def _as_counts(values: list[float]) -> list[float]:
    """Make whole numbers integers. Only the smoothing "add-k" can give others."""
    return [int(value) if value.is_integer() else value for value in values]


def _score(
    hypotheses: Sequence[str],
    references: Sequence[Sequence[str | None]],
    metric: _lexfill.Metric,
    threads: int | None,
) -> tuple[str, float, str, dict[str, list[float]]]:
    """Return the metric's name, the score, its details and its parts."""
    if any(isinstance(reference, str) for reference in references):
        raise TypeError("references must be a list of lists, as in [references]")
    name, score, details, parts = _lexfill.score_sentences(
        hypotheses, references, metric, threads
    )
    return name, score, details or "", dict(parts)


@documented
def corpus_bleu(
    hypotheses: Sequence[str],
    references: Sequence[Sequence[str | None]],
    smooth_method: str = "exp",
    smooth_value: float | None = None,
    force: bool = False,
    lowercase: bool = False,
    tokenize: str | None = "13a",
    use_effective_order: bool = False,
    *,
    threads: int | None = None,
) -> BLEUScore:
    """Compute the BLEU of a list of `hypotheses`, as sacreBLEU's function does.

    `references` is a list of reference translations. Each is a list with a sentence,
    or `None`, for every hypothesis.

    Args:
        smooth_method: "exp", "floor", "add-k" or "none".
        smooth_value: The constant of the smoothing methods "floor" and "add-k".
        force: Has no effect, since tokenised text gets no warning here.
        lowercase: Ignore case.
        tokenize: "13a", "intl", "zh", "char" or "none".
        use_effective_order: Leave out the n-gram orders that the text is too short for.
    """
    metric = _metric(
        metrics="bleu",
        smooth_method=smooth_method,
        smooth_value=smooth_value,
        lowercase=bool(lowercase),
        tokenize=tokenize,
        sentence_level=bool(use_effective_order),
    )
    name, score, details, parts = _score(hypotheses, references, metric, threads)
    return BLEUScore(
        name,
        score,
        details,
        counts=_as_counts(parts["counts"]),
        totals=_as_counts(parts["totals"]),
        precisions=parts["precisions"],
        bp=parts["bp"][0],
        sys_len=int(parts["sys_len"][0]),
        ref_len=int(parts["ref_len"][0]),
    )


def sentence_bleu(
    hypothesis: str,
    references: Sequence[str],
    smooth_method: str = "exp",
    smooth_value: float | None = None,
    lowercase: bool = False,
    tokenize: str | None = "13a",
    use_effective_order: bool = True,
    *,
    threads: int | None = None,
) -> BLEUScore:
    """Compute the BLEU of one `hypothesis` against a list of its `references`.

    The other parameters are those of `corpus_bleu`.
    """
    return corpus_bleu(
        [hypothesis],
        _as_corpus(references),
        smooth_method=smooth_method,
        smooth_value=smooth_value,
        lowercase=lowercase,
        tokenize=tokenize,
        use_effective_order=use_effective_order,
        threads=threads,
    )


@documented
def corpus_chrf(
    hypotheses: Sequence[str],
    references: Sequence[Sequence[str | None]],
    char_order: int = 6,
    word_order: int = 0,
    beta: int = 2,
    remove_whitespace: bool = True,
    eps_smoothing: bool = False,
    *,
    threads: int | None = None,
) -> CHRFScore:
    """Compute the chrF of a list of `hypotheses`, as sacreBLEU's function does.

    `references` is a list of reference translations. Each is a list with a sentence,
    or `None`, for every hypothesis.

    Args:
        char_order: The length of the longest character n-grams.
        word_order: The length of the longest word n-grams. chrF++ has 2.
        beta: How many times as much recall counts as precision.
        remove_whitespace: Do not count whitespace as characters.
        eps_smoothing: Average the F-scores of the n-gram orders, as chrF++.py does.
    """
    metric = _metric(
        metrics="chrf",
        chrf_char_order=char_order,
        chrf_word_order=word_order,
        chrf_beta=beta,
        chrf_whitespace=not remove_whitespace,
        chrf_eps_smoothing=bool(eps_smoothing),
    )
    name, score, details, _ = _score(hypotheses, references, metric, threads)
    return CHRFScore(name, score, details, char_order, word_order, beta)


def sentence_chrf(
    hypothesis: str,
    references: Sequence[str],
    char_order: int = 6,
    word_order: int = 0,
    beta: int = 2,
    remove_whitespace: bool = True,
    eps_smoothing: bool = False,
    *,
    threads: int | None = None,
) -> CHRFScore:
    """Compute the chrF of one `hypothesis` against a list of its `references`.

    The other parameters are those of `corpus_chrf`.
    """
    return corpus_chrf(
        [hypothesis],
        _as_corpus(references),
        char_order=char_order,
        word_order=word_order,
        beta=beta,
        remove_whitespace=remove_whitespace,
        eps_smoothing=eps_smoothing,
        threads=threads,
    )


@documented
def corpus_ter(
    hypotheses: Sequence[str],
    references: Sequence[Sequence[str | None]],
    normalized: bool = False,
    no_punct: bool = False,
    asian_support: bool = False,
    case_sensitive: bool = False,
    *,
    threads: int | None = None,
) -> TERScore:
    """Compute the TER of a list of `hypotheses`, as sacreBLEU's function does.

    `references` is a list of reference translations. Each is a list with a sentence,
    or `None`, for every hypothesis.

    Args:
        normalized: Normalise the text and split off punctuation.
        no_punct: Drop punctuation.
        asian_support: Apply the last two to Chinese characters too.
        case_sensitive: Tell upper from lower case.
    """
    metric = _metric(
        metrics="ter",
        ter_normalized=bool(normalized),
        ter_no_punct=bool(no_punct),
        ter_asian_support=bool(asian_support),
        ter_case_sensitive=bool(case_sensitive),
    )
    name, score, details, parts = _score(hypotheses, references, metric, threads)
    return TERScore(
        name, score, details, int(parts["num_edits"][0]), parts["ref_length"][0]
    )


def sentence_ter(
    hypothesis: str,
    references: Sequence[str],
    normalized: bool = False,
    no_punct: bool = False,
    asian_support: bool = False,
    case_sensitive: bool = False,
    *,
    threads: int | None = None,
) -> TERScore:
    """Compute the TER of one `hypothesis` against a list of its `references`.

    The other parameters are those of `corpus_ter`.
    """
    return corpus_ter(
        [hypothesis],
        _as_corpus(references),
        normalized=normalized,
        no_punct=no_punct,
        asian_support=asian_support,
        case_sensitive=case_sensitive,
        threads=threads,
    )
