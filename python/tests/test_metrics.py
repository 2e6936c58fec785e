"""Compares `corpus_bleu` and its kin with sacreBLEU's functions, on random text."""

import inspect
import random

import pytest
import sacrebleu

import lexfill

WORDS = ["the", "The", "house", "tree", "a", ",", "3.5", "it's", "(big)", "树", "é."]
SETTINGS = [
    ("bleu", {}),
    ("bleu", {"lowercase": True, "tokenize": "intl", "smooth_method": "floor"}),
    ("bleu", {"tokenize": "zh", "smooth_method": "add-k", "smooth_value": 1.5}),
    ("bleu", {"tokenize": "none", "use_effective_order": True}),
    ("chrf", {}),
    ("chrf", {"word_order": 2, "beta": 1, "remove_whitespace": False}),
    ("chrf", {"char_order": 3, "eps_smoothing": True}),
    ("ter", {}),
    ("ter", {"normalized": True, "no_punct": True, "case_sensitive": True}),
]


def sentences(seed):
    rng = random.Random(seed)
    ends = ["", "", " ", "\n"]
    return [
        " ".join(rng.choices(WORDS, k=rng.randrange(12))) + rng.choice(ends)
        for _ in range(40)
    ]


def assert_same(ours, theirs):
    assert (str(ours), repr(ours)) == (str(theirs), repr(theirs))
    assert ours.format(width=1, signature="s") == theirs.format(width=1, signature="s")
    for name, value in vars(theirs).items():
        if not name.startswith("_") and name != "prec_str":
            assert getattr(ours, name) == pytest.approx(value), name


@pytest.mark.parametrize(("metric", "settings"), SETTINGS)
def test_the_results_are_sacrebleus(metric, settings):
    hypotheses, first, second = map(sentences, range(3))
    references = [first, [None, *second[1:]]]
    name = f"corpus_{metric}"
    assert_same(
        getattr(lexfill, name)(hypotheses, references, **settings),
        getattr(sacrebleu, name)(hypotheses, references, **settings),
    )
    name = f"sentence_{metric}"
    for hypothesis, *references in zip(hypotheses, first, second):
        assert_same(
            getattr(lexfill, name)(hypothesis, references, **settings),
            getattr(sacrebleu, name)(hypothesis, references, **settings),
        )


@pytest.mark.parametrize("kind", ["corpus", "sentence"])
@pytest.mark.parametrize("metric", ["bleu", "chrf", "ter"])
def test_the_parameters_are_sacrebleus(kind, metric):
    def parameters(package):
        signature = inspect.signature(getattr(package, f"{kind}_{metric}"))
        listed = signature.parameters.values()
        return [(it.name, it.default) for it in listed if it.name != "threads"]

    assert parameters(lexfill) == parameters(sacrebleu)


def test_misshapen_references_are_refused():
    with pytest.raises(TypeError, match="list of lists"):
        lexfill.corpus_bleu(["a b"], ["a b"])
    with pytest.raises(ValueError, match="2 hypotheses, but a reference has 1"):
        lexfill.corpus_bleu(["a", "b"], [["a"], ["b"]])
