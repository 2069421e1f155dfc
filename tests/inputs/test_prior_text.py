"""Priors as users type them."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ewfit
from ewfit import InputError
from ewfit.errors import Location
from ewfit.inputs.priors import SIGNATURES, parse_entry, parse_prior


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (" Flat ( −1 ,+1., ) ", ewfit.Flat(-1, 1)),
        ("flat(high=1e3,\n low=.5)", ewfit.Flat(0.5, 1000)),
        ("gaussian(1, 2, LOW = 0, high=inf)", ewfit.Gaussian(1, 2, low=0)),
        ("jeffreys(10, 1000)", ewfit.Jeffreys(10, 1000)),
        ("reference(10, 1000)", ewfit.Reference(10, 1000)),
        ("jeffreys([0, 1], [2, 3])", ewfit.JointJeffreys([0, 1], [2, 3])),
        ("maxent(0, 1, sd=0.1, mean=0.4)", ewfit.Maxent(0, 1, mean=0.4, sd=0.1)),
        ("-2.5e-3", -0.0025),
    ],
)
def test_spellings(text, wanted):
    assert parse_prior(text) == wanted == parse_prior(str(wanted))


def test_one_range_serves_several_parameters_jointly():
    wanted = ("S", "T"), ewfit.JointJeffreys([-1, -1], [1, 1])
    assert parse_entry("S, T", "jeffreys(-1, 1)") == wanted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("flat(1, -1)", "lower end first"),
        ("flat(1, 1)", "empty"),
        ("flat(0, inf)", "finite"),
        ("flat(0, nan)", "nan"),
        ("flat(0,5, 1,5)", "decimal point"),
        ("flat(0)", "lacks high"),
        ("flat(0, 1", "not a complete prior"),
        ("flat(0, 1, low=0)", "twice"),
        ("flatt(0, 1)", "did you mean 'flat'"),
        ("uniform(0, 1)", "flat"),
        ("normal(0, 1)", "gaussian"),
        ("log_flat(0, 1)", "above 0"),
        ("flat_power(-1, 1, 0.5)", "negative"),
        ("flat_in(sin, 0, 3)", "between"),
        ("flat_in(sinh, 0, 1)", "unknown function"),
        ("gaussian(0, 0)", "positive"),
        ("gaussian(0, -1)", "positive"),
        ("gaussian(0, 1, low=5000)", "next to none"),
        ("gaussian(0, 1, -1, 1)", "low="),
        ("split_gaussian(0, 1, -1)", "positive"),
        ("0.118 +- 0.001", r"\[measurements\]"),
        ("maxent(0, 1, mean=2)", "inside"),
        ("maxent(0, 1, sd=0.1)", "mean"),
        ("maxent(0, 1, mean=0.5, sd=0.6)", "below 0.5"),
        ("maxent(-inf, inf, mean=0)", "normalised"),
        ("maxent(0, inf, mean=1, sd=2)", "no density"),
        ("jeffreys(0, inf)", "finite"),
        ("reference([0, 0], [1, 1])", "one parameter"),
        ("tabulated([0, 0], [1, 1])", "rising"),
        ("tabulated([0, 1], [1, -1])", "negative"),
        ("correlated_gaussian([0, 0], [1, 1], [[1, 1.2], [1.2, 1]])", "correlation"),
        ("correlated_gaussian([0, 0], [1], [[1, 0], [0, 1]])", "one length"),
        ("correlated_gaussian([0, 0], [1, 1], [[1, 0], [0, 1]])", "name each"),
        ("flat(0, 2**3)", "number"),
    ],
)
def test_bad_priors_name_the_line_and_the_cause(text, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse_entry("x", text, Location("my.cfg", 7))
    assert str(caught.value).startswith("my.cfg:7: ")


NUMBERS = st.one_of(
    st.integers(-3, 9).map(str),
    st.floats().map(repr),
    st.sampled_from(["1e-300", "1e99", "-1e99", "1e-99", "0.5", "inf", "-inf"]),
)
VALUES = st.recursive(
    NUMBERS | st.sampled_from(["", "cos", "exp", "[", "x"]),
    lambda inner: st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]"),
    max_leaves=6,
)


@st.composite
def calls(draw):
    name, form = draw(st.sampled_from(list(SIGNATURES.items())))
    values = draw(st.sampled_from([NUMBERS, NUMBERS, VALUES]))
    words = st.sampled_from(["exp", "sin", "cos", "tan", "arcsin", "arctan", "log", "sqrt"])
    parts = [draw(words if key == "function" else values) for key in form.arguments]
    parts += [f"{key}={draw(values)}" for key in form.options if draw(st.booleans())]
    return f"{name}({', '.join(parts)})"


@settings(max_examples=600, derandomize=True, database=None, deadline=None)
@given(st.one_of(calls(), calls(), calls(), st.text("flat gusin()[],=.-+019e", max_size=20)))
def test_any_text_gives_a_working_prior_or_an_input_error(text):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            prior = parse_prior(text)
        except InputError:
            return
        assert parse_prior(str(prior)) == prior
        if isinstance(prior, ewfit.Prior):
            draws = prior.sample(np.random.default_rng(0), 5)
            assert np.isfinite(prior.log_density(draws)).all()
