#!/usr/bin/env python3
"""Count the wrong words in a review sheet's first rows, beside a random order.

Usage: benches/review_order.py SHEET.tsv SOURCE SEGMENTED REFERENCE

SEGMENTED is the translation with Moses' -t, which `lexfill run` keeps as segmented.txt.

An occurrence of a row's word is wrong if the decoder wrote one of the row's options,
and the reference has none of that option's longest words, by their first five letters.
It is also wrong if the reference has the word itself. A copy is never wrong. Synonyms
count as wrong, so the numbers are too high, and serve only to compare orders.
"""

from __future__ import annotations

import re
import sys
from collections import defaultdict
from html import unescape
from pathlib import Path

FIRST_ROWS = 100
PHRASE = re.compile(r"(.*?) \|(\d+)-(\d+)\|")
RUNNER_UP = re.compile(r"(?:^|; )([^;]*) \([01]\.\d\d\)")


def stems(text: str) -> set[str]:
    return {word[:5] for word in re.split(r"[ -]", text.lower()) if word}


def is_wrong(word: str, written: str, reference: str) -> bool:
    if written == word:
        return False
    # Short words are mostly function words, unless there are no others.
    content = {stem for stem in stems(written) if len(stem) > 3} or stems(written)
    return word in reference.split() or not content & stems(reference)


def read_occurrences(paths: list[str]) -> dict[str, list[tuple[str, str]]]:
    """Give each source word its target phrases, each with its sentence's reference."""
    occurrences = defaultdict(list)
    texts = [unescape(Path(path).read_text()).split("\n") for path in paths]
    for source, segmented, reference in zip(*texts):
        for phrase, first, last in PHRASE.findall(segmented):
            for word in source.split()[int(first) : int(last) + 1]:
                occurrences[word].append((phrase.strip(), reference))
    return occurrences


def count_wrong(row: dict[str, str], occurrences: list[tuple[str, str]]) -> int:
    options = [row["choice"], *RUNNER_UP.findall(row["runners-up"])]
    wrong = 0
    for phrase, reference in occurrences:
        written = [option for option in options if f" {option} " in f" {phrase} "]
        wrong += bool(written) and is_wrong(row["word"], written[0], reference)
    return wrong


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    header, *lines = Path(sys.argv[1]).read_text().rstrip("\n").split("\n")
    rows = [dict(zip(header.split("\t"), line.split("\t"))) for line in lines]
    occurrences = read_occurrences(sys.argv[2:])
    by_row = [count_wrong(row, occurrences[row["word"]]) for row in rows]

    print(f"| Of {len(rows)} rows | In all | First {FIRST_ROWS} | At random | Ratio |")
    print("|---|---|---|---|---|")
    words = [min(count, 1) for count in by_row]
    for name, counts in [("Wrong occurrences", by_row), ("Wrong words", words)]:
        total, first = sum(counts), sum(counts[:FIRST_ROWS])
        at_random = total * min(1, FIRST_ROWS / len(rows))
        cells = [name, total, first, f"{at_random:.1f}", f"{first / at_random:.2f}"]
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    main()
