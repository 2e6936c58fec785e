"""Holds the package's parameters to the library's settings, and runs the docs' examples."""

import inspect
import json
import re
import runpy
import shutil
from pathlib import Path

import pytest

import lexfill
from lexfill import _lexfill

ROOT = Path(__file__).parents[2]
DEFAULTS = json.loads(_lexfill.default_settings())


@pytest.mark.parametrize("job", DEFAULTS)
def test_every_setting_is_a_documented_parameter_with_the_same_default(job):
    function = lexfill.Model.translate if job == "translate" else getattr(lexfill, job)
    parameters = {
        name.rstrip("_").replace("_", "-"): parameter
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY
    }
    assert set(parameters) - {"seed"} == {*DEFAULTS[job], "threads"}
    for key, default in DEFAULTS[job].items():
        parameter = parameters[key]
        assert parameter.default in [default, None, parameter.empty]
        assert f"\n    {parameter.name}: " in function.__doc__


def test_every_function_has_a_docstring_and_takes_threads():
    public = [getattr(lexfill, name) for name in lexfill.__all__]
    functions = list(filter(inspect.isfunction, public))
    assert lexfill.sentence_bleu in functions
    for function in functions:
        assert function.__doc__
        assert "threads" in inspect.signature(function).parameters


def test_a_marker_takes_the_settings_of_augment_that_write_no_file():
    def names(function):
        return set(inspect.signature(function).parameters)

    assert names(lexfill.mark) == names(lexfill.Marker) | {"line"}
    assert names(lexfill.Marker) ^ names(lexfill.augment) == {
        *["input", "output", "review", "translation"],
        *["binarize", "dev_source", "dev_reference"],
    }


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "apple tree"),
        ("python/README.md", "BLEU = 100.00"),
        ("docs/python.md", ""),
    ],
)
def test_the_examples_run(page, printed, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "testdata/demo", tmp_path, dirs_exist_ok=True)
    (tmp_path / "testdata").symlink_to(ROOT / "testdata")
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text())
    assert examples
    Path("examples.py").write_text("\n".join(examples))
    runpy.run_path("examples.py")
    assert printed in capsys.readouterr().out
