"""Print sacreBLEU's and NLTK's scores as JSON.

Usage: scores.py LANGUAGE SYNONYMS HYPOTHESIS REFERENCE...
"""

import json
import sys
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

from nltk.stem.snowball import SnowballStemmer
from nltk.translate.meteor_score import meteor_score
from sacrebleu.metrics import BLEU, CHRF, TER


def lines(path):
    return Path(path).read_bytes().decode().removesuffix("\n").split("\n")


class Synonyms:
    """Stands in for WordNet. NLTK looks words up by their stems."""

    def __init__(self, path, stemmer):
        self.sets = [
            [stemmer.stem(word) for word in line.split()] for line in lines(path)
        ]

    def synsets(self, word):
        found = [name for names in self.sets if word in names for name in names]
        lemmas = [SimpleNamespace(name=lambda name=name: name) for name in found]
        return [SimpleNamespace(lemmas=lambda: lemmas)]


def main():
    language, synonyms, hypothesis, *references = sys.argv[1:]
    hypothesis, references = lines(hypothesis), [lines(path) for path in references]
    stemmer = SnowballStemmer(language)
    stages = {"stemmer": stemmer, "wordnet": Synonyms(synonyms, stemmer)}
    meteor = 100 * fmean(
        meteor_score([other.split() for other in others], line.split(), **stages)
        for line, *others in zip(hypothesis, *references)
    )
    scores = {
        name: BLEU(tokenize=name, force=True).corpus_score(hypothesis, references).score
        for name in ["13a", "intl", "none"]
    }
    scores["chrf"] = CHRF().corpus_score(hypothesis, references).score
    scores["ter"] = TER().corpus_score(hypothesis, references).score
    print(json.dumps({**scores, "meteor": meteor}))


main()
