"""What users' programs rely on. A release may add to `public_api.txt`, and never takes from it."""

import dataclasses
import inspect
import re
from pathlib import Path

import ewfit
from ewfit.cli.main import command_names, command_parser
from ewfit.fit.summary.values import QuantitySummary, Summary
from ewfit.inputs.config import folding

PINNED = Path(__file__).with_name("public_api.txt")
API_PAGE = Path(__file__).parents[1] / "docs" / "python-api.md"
# Users get these from ewfit, and never construct them.
RETURNED = {"Calibration", "Config", "EwfitWarning", "Prior", "Problem", "Result", "Samples"}


def signature(name, function):
    """The arguments in their order, with = after each that may be left out."""
    parameters = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else 0)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return f"{name}{inspect.Signature(parameters)}".replace("=0", "=")


def python_names():
    for name in ewfit.__all__:
        yield name if name in RETURNED else signature(name, getattr(ewfit, name))
    for owner, members in re.findall(r"^\| `(\w+)` \| (.*) \|$", API_PAGE.read_text("utf-8"), re.M):
        kind = getattr(ewfit, owner)
        for name in re.findall(r"`(\w+)`", members):
            member = getattr(kind, name, None)
            assert hasattr(kind, name) or name in kind.__annotations__, f"{owner}.{name}"
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            yield signature(f"{owner}.{name}", member) if is_method else f"{owner}.{name}"


def flags():
    for name in command_names():
        options = (flag for each in command_parser(name)._actions for flag in each.option_strings)
        yield " ".join(["ewfit", name, *sorted(set(options) - {"-h", "--help"})])


def config_keys():
    for name, form in vars(folding).items():
        if re.fullmatch(r"\w+Options", name):
            yield " ".join([f"[{name.removesuffix('Options').lower()}]", *form.model_fields])


def json_fields():
    for name, kind in ("summary", Summary), ("summary.quantities.*", QuantitySummary):
        yield " ".join([f"{name}:", *sorted(each.name for each in dataclasses.fields(kind))])


def current():
    return [*python_names(), *flags(), *config_keys(), *json_fields()]


def test_the_public_api_is_the_pinned_one():
    assert current() == PINNED.read_text(encoding="utf-8").splitlines()


def test_every_public_name_is_described_and_typed():
    assert [name for name in ewfit.__all__ if not getattr(ewfit, name).__doc__] == []
    assert Path(ewfit.__file__).with_name("py.typed").is_file()


def test_analyses_take_a_file_for_a_result_and_one_name_for_a_list(sm_file):
    expected = ewfit.error_budget(ewfit.Result.open(sm_file), ["mW"])
    assert ewfit.error_budget(str(sm_file), "mW").to_json() == expected.to_json()
    assert ewfit.divergences(sm_file, sm_file).quantities["mW"].shift == 0
