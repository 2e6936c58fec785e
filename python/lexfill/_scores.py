"""The results of `corpus_bleu` and its kin. They have the attributes of sacreBLEU's."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class Score:
    """A metric's `name` and its `score`. It prints as sacreBLEU's does."""

    name: str
    score: float
    #: What is printed after the score.
    details: str

    def format(
        self, width: int = 2, score_only: bool = False, signature: str = ""
    ) -> str:
        """Return the score as text, with `width` decimals."""
        number = f"{self.score:.{width}f}"
        if score_only:
            return number
        label = f"{self.name}|{signature}" if signature else self.name
        return f"{label} = {number} {self.details}".rstrip()

    def __repr__(self) -> str:
        return self.format()


@dataclass(frozen=True, repr=False)
class BLEUScore(Score):
    """BLEU, with each order's matches (`counts`), n-grams (`totals`) and `precisions`.

    `bp` is the brevity penalty, and `sys_len` and `ref_len` count words.
    """

    counts: list[float]
    totals: list[float]
    precisions: list[float]
    bp: float
    sys_len: int
    ref_len: int

    @property
    def ratio(self) -> float:
        """The hypotheses' length divided by the references'."""
        return self.sys_len / self.ref_len if self.ref_len else 0.0


@dataclass(frozen=True, repr=False)
class CHRFScore(Score):
    """chrF, with its settings."""

    char_order: int
    word_order: int
    beta: int


@dataclass(frozen=True, repr=False)
class TERScore(Score):
    """TER, with the number of edits and the references' mean number of words."""

    num_edits: int
    ref_length: float
