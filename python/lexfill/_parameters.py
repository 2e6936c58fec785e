"""Describes the keyword parameters, once for all the functions that share them."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def documented(function: Function) -> Function:
    """Add a description of each keyword-only parameter to the function's docstring."""
    lines = [inspect.cleandoc(function.__doc__ or ""), "", "Keyword Args:"]
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY:
            lines += textwrap.wrap(
                f"{name}: {DESCRIPTIONS[name]}",
                width=80,
                initial_indent=" " * 4,
                subsequent_indent=" " * 8,
            )
    function.__doc__ = "\n".join(lines)
    return function


DESCRIPTIONS = {
    "ini": "The system's moses.ini.",
    "table": (
        "A text phrase table, in place of an ini, or as the text form of the "
        "ini's binarised table."
    ),
    "encoding": 'The encoding of the files, such as "latin1". The default is UTF-8.',
    "moses": (
        "Your Moses program, for what lexfill cannot do itself, such as reading a "
        "binarised table."
    ),
    "unknowns": (
        "A file of the words that a binarised table does not know, as Moses' "
        "-output-unknowns lists them."
    ),
    "target_vocabulary": "A file of the words of a language model that lexfill cannot read.",
    "as_is": (
        "Accept a text that does not seem tokenised, escaped or cased like the table."
    ),
    "source_lang": "The source language's ISO 639 code. By default it is guessed.",
    "target_lang": "The target language's ISO 639 code. By default it is guessed.",
    "source_vectors": (
        "The source language's vectors: word2vec text or binary, GloVe, or a "
        "fastText .bin."
    ),
    "target_vectors": "The target language's vectors, most frequent word first.",
    "max_targets": (
        "How many of the first target vectors may be proposed as translations. "
        "The default is 200000."
    ),
    "dictionary": "Dictionaries to learn from, with the source first.",
    "reversed_dictionary": "Dictionaries with the target first.",
    "source_features": (
        "Further vectors for source words, in a space that both languages share, "
        "such as image features."
    ),
    "target_features": "Such vectors for target words, one file for each of `source_features`.",
    "dev_source": (
        "A dev set's source. Training fits its ranker on it, and adapting and "
        "augmenting refit the word penalty."
    ),
    "dev_reference": "The dev set's reference translation.",
    "titles": "Pairs of linked Wikipedia titles, with the source first.",
    "pivot": (
        "Dictionaries between a third language and the source or the target, as "
        '"fr-en=FILE".'
    ),
    "langlinks": "The langlinks.sql dump of a Wikipedia in any language.",
    "pages": (
        "The same Wikipedia's page.sql dump, which adds the titles in its own language."
    ),
    "method": (
        'How to learn from the vectors: "ensemble", "bilinear", "bpr", "linear" '
        'or "avgmax".'
    ),
    "retrieval": 'How to rank the targets by their vectors: "csls" or "softmax".',
    "rank": "The highest rank that the bilinear model may have.",
    "lambda_": (
        "The weight of the bilinear model's nuclear norm, per seed pair. Try 0.001."
    ),
    "mapping": 'How the method "bpr" maps target vectors: "linear" or "network".',
    "combine": 'How the method "bpr" combines its evidence: "backoff" or "sum".',
    "alpha": (
        'The weights that the method "bpr" gives the word vectors, and then each '
        "pair of feature files."
    ),
    "self_learning": "The rounds of adding mutual nearest neighbours to the seed pairs.",
    "max_seeds": "Use the seed pairs of only this many source words. The default is 15000.",
    "source_text": "Text of the domain in the source language, prepared like the table.",
    "target_text": (
        "Text of the domain in the target language, which need not be its translation."
    ),
    "model": "A model that `train` or `adapt` wrote.",
    "lexicon": (
        "Lexicons: translations of your own, corrected review sheets, or a "
        "lexicon.tsv that `augment` wrote."
    ),
    "terms": (
        "Termbases, or a dict that gives each term its translation or a list of "
        "translations."
    ),
    "source_column": (
        "The heading or number of the source terms' column, where a termbase's "
        "header does not settle it."
    ),
    "target_column": "The heading or number of the target terms' column.",
    "keep": (
        "Words and phrases never to translate, as a list or as a file with one on "
        "each line."
    ),
    "review": "Where to write a review sheet, as .xlsx or .tsv.",
    "translation": (
        "The decoder's output for an earlier run of this job. The review sheet "
        "then shows what the decoder chose."
    ),
    "min_confidence": "Offer no translation whose chance of being right is below this.",
    "block": "Files of targets that the model must never offer, one on each line.",
    "fill": (
        'What to give options to: any of "unknown", "rare" and "phrases". The '
        "default is all."
    ),
    "select": 'Which unknown words the model translates: "content" or "all".',
    "k": "The most translations that a word gets, apart from its copy.",
    "no_copy": "Do not offer a word as its own translation.",
    "without": 'Candidate sources to leave out, such as "compound".',
    "raw": "Use only the vector model, as the published methods do.",
    "explain": (
        "Accepted as by the command `translate`. It does not change the candidates."
    ),
    "form": (
        'Where the new options go: "merged", "second-table" or "markup". The '
        "default depends on the table."
    ),
    "filter": "Copy only those entries of the system's tables that the input can use.",
    "binarize": '"compact" binarises the merged table, with the tools beside `moses`.',
    "class_": (
        'List only the words of these classes: "content", "name", "number", '
        '"function" or "other".'
    ),
    "flags": (
        "The decoder's further arguments, as a list or in one string, such as \"-s "
        '100".'
    ),
    "reference": "The reference translations.",
    "source": "The text that was translated, which `lexicon` and `terms` need.",
    "html": "Where to write a report as an HTML page.",
    "synonyms": "A file of synonyms for METEOR, with one set on each line.",
    "tokenize": (
        'How BLEU splits a line into words: "13a", "intl", "zh", "char" or "none".'
    ),
    "metrics": 'Any of "bleu", "chrf" and "ter". The default is BLEU alone.',
    "language_pair": (
        'The language pair, such as "en-zh". Its target language chooses BLEU\'s '
        "tokeniser."
    ),
    "num_refs": (
        "The number of references on each line, if all are in one file with tabs "
        "between them."
    ),
    "sentence_level": "Score each sentence by itself.",
    "lowercase": "Let BLEU ignore case.",
    "smooth_method": (
        'How BLEU smooths an n-gram order without a match: "exp", "floor", '
        '"add-k" or "none".'
    ),
    "smooth_value": 'The constant of the smoothing methods "floor" and "add-k".',
    "force": "Do not warn of translations that look tokenised.",
    "chrf_char_order": "The length of chrF's longest character n-grams. The default is 6.",
    "chrf_word_order": (
        "The length of chrF's longest word n-grams. The default is 0, and chrF++ has 2."
    ),
    "chrf_beta": (
        "How many times as much recall counts in chrF as precision. The default is 2."
    ),
    "chrf_whitespace": "Let chrF count whitespace as characters.",
    "chrf_lowercase": "Let chrF ignore case.",
    "chrf_eps_smoothing": "Average the F-scores of the n-gram orders, as chrF++.py does.",
    "ter_case_sensitive": "Let TER tell upper from lower case.",
    "ter_normalized": "Let TER normalise the text and split off punctuation.",
    "ter_no_punct": "Let TER drop punctuation.",
    "ter_asian_support": "Apply the last two to Chinese characters and their punctuation too.",
    "confidence": "Give a single system's 95% confidence interval.",
    "confidence_n": "The number of resamples for `confidence`. The default is 1000.",
    "paired_bs": "Test each system against the first by paired bootstrap.",
    "paired_bs_n": "The number of resamples for `paired_bs`. The default is 1000.",
    "paired_ar": "Test each system against the first by approximate randomisation.",
    "paired_ar_n": "The number of trials for `paired_ar`. The default is 10000.",
    "format": (
        '"multi-bleu" scores as Moses\' multi-bleu.perl does. The other formats of '
        "the command give the same result."
    ),
    "score_only": "Accepted as by the command `score`. It does not change the result.",
    "width": "Accepted as by the command `score`. The scores are never rounded.",
    "short": 'Abbreviate the names in the signatures, unless `format` is "json".',
    "output": "Where to write the result.",
    "system": "Work on only the system, domain or model of this name.",
    "seed": "The seed for random choices.",
    "threads": "The number of threads. The default is one for each core.",
}
