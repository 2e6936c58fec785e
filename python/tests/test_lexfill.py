"""Tests the Python package on the toy German-English system in testdata/demo."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
import time
from pathlib import Path

import pytest

import lexfill

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "testdata/demo"
INI = DEMO / "moses.ini"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "de-en.model"
    assert "known words" in lexfill.train(path, ini=INI)
    return path


def test_candidates_come_best_first(model):
    compound, name = lexfill.Model(model).translate(["Apfelbaum", "Zxqw"], k=3)
    assert (compound[0].target, compound[0].signal) == ("apple tree", "compound")
    assert [found.confidence for found in compound] == sorted(
        (found.confidence for found in compound), reverse=True
    )
    assert (name[0].target, name[0].signal) == ("Zxqw", "copy")


def test_the_unknown_words_are_those_that_get_options(model, tmp_path):
    words = {entry["word"] for entry in lexfill.oov(DEMO / "test.de", ini=INI)["words"]}
    done = lexfill.augment(
        [DEMO / "test.de"], tmp_path, model=model, ini=INI, fill="unknown"
    )
    assert {
        row.split("\t")[0]
        for row in (tmp_path / "lexicon.tsv").read_text().splitlines()
    } == words
    assert str(tmp_path / "moses.ini") in done["files"]


def test_adapting_says_what_the_texts_allow(model, tmp_path):
    (tmp_path / "domain.en").write_text("the widget is in the sheet .\n" * 300)
    done = lexfill.adapt(
        tmp_path / "out", ini=INI, model=model, target_text=tmp_path / "domain.en"
    )
    assert done["language_model"]["is_mixed"]
    assert "--source-text" in done["obstacle"]
    assert "domain-lm.arpa.gz" in (tmp_path / "out/moses.ini").read_text()


def test_a_line_is_marked_and_notes_are_logged(tmp_path, caplog):
    (tmp_path / "terms.tsv").write_text("Haus\tvilla\n")
    settings = {
        "terms": tmp_path / "terms.tsv",
        "ini": INI,
        "fill": ["unknown", "rare"],
    }
    with caplog.at_level(logging.WARNING, "lexfill"):
        marked = lexfill.mark("das Haus", **settings)
    assert marked == 'das <n translation="villa" prob="1">term__Haus</n>'
    assert lexfill.Marker(**settings).mark("das Haus") == marked
    assert "need a --model" in caplog.text


def test_a_forked_worker_answers(model):
    opened = lexfill.Model(model)
    marker = lexfill.Marker(model=model, ini=INI)

    def work():
        return (
            [found[0].target for found in opened.translate(["Apfelbaum", "Zxqw"])],
            marker.mark("der Apfelbaum und der Gartentisch"),
            lexfill.oov(DEMO / "test.de", ini=INI, model=model)["extent"],
        )

    expected = work()
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    worker = context.Process(target=lambda: answers.put(work()), daemon=True)
    worker.start()
    assert answers.get(timeout=60) == expected


def test_a_model_outlasts_its_file(model, tmp_path):
    live = tmp_path / "live"
    live.write_bytes(model.read_bytes())
    opened = lexfill.Model(live)
    live.write_bytes(b"")
    assert opened.translate(["Apfelbaum"])[0][0].target == "apple tree"


def test_scores_by_arithmetic(tmp_path):
    (tmp_path / "ref").write_text("a b c d\n")
    (tmp_path / "out").write_text("a b c x\n")
    scored = lexfill.score(tmp_path / "ref", tmp_path / "out", metrics="ter")
    [figure] = scored["systems"][0]["figures"]
    assert (figure["metric"], figure["score"]) == ("TER", 25.0)
    compared = lexfill.compare(tmp_path / "out", reference=tmp_path / "ref")
    assert compared["systems"][0]["ter"]["score"] == 25.0


def test_each_kind_of_error_has_its_exception(model, tmp_path):
    with pytest.raises(FileNotFoundError):
        lexfill.Model(tmp_path / "absent")
    with pytest.raises(lexfill.InputError, match="not a lexfill model"):
        lexfill.Model(INI)
    with pytest.raises(lexfill.JobError, match="lines"):
        lexfill.score(DEMO / "test.en", INI)
    with pytest.raises(TypeError, match="confidence"):
        lexfill.Model(model).translate(["Haus"], confidence=1)
    with pytest.raises(ValueError, match="is a probability"):
        lexfill.Model(model).translate(["Haus"], min_confidence=2)


def test_a_waiting_job_lets_threads_run_and_answers_ctrl_c(tmp_path):
    os.mkfifo(tmp_path / "table")
    # A shell starts its background jobs with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt():
        # Opening returns once the job has the other end, so this runs while the job does.
        with open(tmp_path / "table", "w"):
            signal.raise_signal(signal.SIGINT)
            stopped.wait(60)

    stopped = threading.Event()
    thread = threading.Thread(target=interrupt)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        lexfill.train(tmp_path / "model", table=tmp_path / "table")
    stopped.set()
    thread.join()
    time.sleep(0.1)
    assert not (tmp_path / "model").exists()


def test_sentences_and_terms_may_be_python_values(model, tmp_path):
    sentences = ["der Apfelbaum", "", "das Haus\n", "Mutter"]
    # A comma in a dict's value separates nothing, as it would in a termbase's cell.
    terms = {"Haus": "villa, mansion"}
    lexfill.augment(
        sentences, tmp_path, model=model, ini=INI, terms=terms, keep=["Mutter"]
    )
    translations = lexfill.decode(sentences, ini=tmp_path / "moses.ini", threads=1)
    assert translations == ["the apple tree", "", "the villa , mansion", "Mutter"]
    assert lexfill.decode([], ini=INI) == []
    assert lexfill.decode(["Haus"], ini=INI, flags="-t") == ["house |0-0|"]
    with pytest.raises(ValueError, match="sentence 2 has a line break"):
        lexfill.decode(["a", "b\nc"], ini=INI)


def test_a_list_of_strings_is_files_only_if_all_look_like_paths():
    def unknown(texts):
        return [entry["word"] for entry in lexfill.oov(texts, ini=INI)["words"]]

    assert unknown([str(DEMO / "test.de")]) == unknown(DEMO / "test.de")
    assert unknown(["das Zxqw", "absent.de"]) == ["Zxqw", "absent.de"]
    assert unknown([["absent.de"]]) == ["absent.de"]
    with pytest.raises(FileNotFoundError):
        unknown(["absent.de"])


def test_a_pickled_model_needs_no_file(model, tmp_path):
    copy = tmp_path / "copy"
    copy.write_bytes(model.read_bytes())
    opened = lexfill.Model(copy)
    copy.unlink()
    candidates = opened.translate(["Apfelbaum"])
    assert pickle.loads(pickle.dumps(opened)).translate(["Apfelbaum"]) == candidates
    for result in [candidates, lexfill.sentence_bleu("a b", ["a c"])]:
        assert pickle.loads(pickle.dumps(result)) == result


def test_a_job_without_a_reference_is_delivered(model, tmp_path):
    (tmp_path / "text").write_text("der Apfelbaum\n")
    (tmp_path / "job.toml").write_text(
        "[[set]]\nname = 'text'\nsource = 'text'\n"
        f"[[system]]\nname = 'new'\nini = '{INI}'\nmodel = '{model}'\n"
    )
    results = lexfill.run(tmp_path / "job.toml", output=tmp_path / "out")
    [system] = results["translations"][0]["systems"]
    assert Path(system["text"]).read_text().split() == ["the", "apple", "tree"]
    assert system["review"]["to_check"][0]["choice"] == "apple tree"


def test_a_single_string_is_a_path_whatever_it_looks_like(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lexfill.train("my model", ini=INI)
    assert (tmp_path / "my model").is_file()
    with pytest.raises(FileNotFoundError):
        lexfill.oov("missing", ini=INI)
