"""The grammar of docs/numbers.md: its examples, random values in each notation, and mutations."""

import math
import random
import re
from decimal import Decimal
from pathlib import Path

import pytest
from pytest import approx
from scipy.stats import halfnorm

from ewfit import InputError
from ewfit.inputs.parsing.numbers import parse_quoted

PAGE = (Path(__file__).parents[3] / "docs" / "numbers.md").read_text(encoding="utf-8")
READ = re.findall(r"^\| [^`|]+ \| `(.+)` \| `(.+)` \|$", PAGE, re.MULTILINE)
REFUSED = re.findall(r"^\| `(.+)` \| [^`|]+ \| `(.+)` \|$", PAGE, re.MULTILINE)


def numbers(text):
    found = parse_quoted(text)
    return found.in_unit("nb" if (found.unit or "").endswith("b") else "GeV")[:4]


def test_the_manual_says_how_each_form_is_read():
    assert len(READ) == 14
    for text, plain in READ:
        assert numbers(text) == approx(numbers(plain), rel=1e-14, abs=0), text


def test_the_manual_says_what_is_refused_and_what_to_write():
    assert len(REFUSED) == 13
    for text, remedy in REFUSED:
        parse_quoted(remedy)
        with pytest.raises(InputError):
            parse_quoted(text)


# v, a and b are the value and two errors; A and B are the errors in the value's last digit.
SYMMETRIC = ["{v} ± {a}", "{v}+-{a}", "{v} +/- {a}", r"{v} \pm {a}", "{v}({A})", "{v}({a})"]
ADDED = ["{v} ± {a} (stat) ± {b} (syst)", "{v}({A})({B})", r"{v} \pm {a}_{{\rm stat}} \pm {b}"]
ASYMMETRIC = [
    *("{v} +{a} -{b}", "{v} −{b} +{a}", "{v}^{{+{a}}}_{{-{b}}}", "{v}_{{-{b}}}^{{+{a}}}"),
    *("{v} +{a}/-{b}", "{v} (+{a}, -{b})", "{v}(+{A}-{B})", "{v}(^{{+{A}}}_{{-{B}}})"),
]
FLAT = ["{v} ± {a} ± {b} (flat)"]
AROUND = {
    "{}": 0,
    "${}$": 0,
    "{} GeV": 0,
    "{} MeV": -3,
    r"{}~\mathrm{{TeV}}": 3,
    "{} pb": -3,
    "({})%": -2,
    "({})e-5": -5,
    r"({}) \times 10^{{-4}}": -4,
    "({}) × 10³ keV/c²": -3,
}


def written(rng):
    """A random measurement in a random notation, with the numbers that it stands for."""
    places = rng.randint(1, 6)
    whole = rng.randint(-99_999, 999_999), rng.randint(1, 999), rng.randint(1, 999)
    v, a, b = (Decimal(each).scaleb(-places) for each in whole)
    form = rng.choice(SYMMETRIC + ADDED + ASYMMETRIC + FLAT)
    body = form.format(v=f"{v:f}", a=f"{a:f}", b=f"{b:f}", A=whole[1], B=whole[2])
    around, power = rng.choice(list(AROUND.items()))
    if form in ASYMMETRIC and rng.random() < 0.2:
        around, power = r"{} \times 10^{{-3}}", -3
    up = math.hypot(a, b) if form in ADDED else a
    meant = v, up, b if form in ASYMMETRIC else up, b if form in FLAT else 0
    return around.format(body), [float(each) * 10.0**power for each in meant]


def test_random_values_in_every_notation_are_read_back():
    rng = random.Random(1)
    for _ in range(2000):
        text, meant = written(rng)
        assert numbers(text) == approx(meant, rel=1e-13, abs=0), text


def test_random_limits_leave_their_level_below_them():
    rng = random.Random(2)
    forms = ["< {} @ {}% CL", "<{} at {}% C.L.", r"\leq {} ({}\% CL)", "≤ {}, {} % CL"]
    for _ in range(40):
        limit, level = rng.randint(1, 9999) / 1000, rng.choice([68, 90, 95, 99.7])
        found = parse_quoted(rng.choice(forms).format(limit, level))
        assert found.value == 0
        assert halfnorm.cdf(limit / found.error_up) == approx(level / 100, rel=1e-12)


def test_no_digit_is_skipped():
    """Whatever a mutation leaves readable, a change to any one digit changes what is read."""
    rng, pieces = random.Random(3), [*"0179.,;+-±()[]e×^%<>/ ", "MeV", " ± 3", "(4)", " 10", "x"]
    outcomes = {"read": 0, "refused": 0}
    for _ in range(1500):
        text = original = written(rng)[0]
        start = rng.randrange(len(text) + 1)
        text = text[:start] + rng.choice([*pieces, ""]) + text[start + rng.randint(0, 2) :]
        try:
            found = numbers(text)
        except InputError:
            outcomes["refused"] += 1
            continue
        outcomes["read"] += 1
        assert all(map(math.isfinite, found)) and min(found[1:]) >= 0
        # Beside a far larger error, a digit of a small one is lost in rounding.
        if max(found[1:]) > 1e3 * max(numbers(original)[1:]):
            continue
        # Digits in the name of a source, as in (stat1), are no number.
        bare = re.sub(r"\( ?[^\W\d_][^()]*\)", lambda name: "_" * len(name[0]), text)
        for digit in re.finditer("[0-9]", bare):
            changed = text[: digit.start()] + "52"[digit[0] == "5"] + text[digit.end() :]
            try:
                assert numbers(changed) != found, (text, changed)
            except InputError:
                continue
    assert min(outcomes.values()) > 200


@pytest.mark.parametrize(
    "text",
    [
        "1.12 +0.24 -0.22 [+0.23 -0.21]",
        "1.12 ± 0.24 (obs) ± 0.22 (exp.) (expected)",
        "1.12 ± 0.24 (± 0.23)",
        "1.12 ± 0.09 = 1.12 ± 0.07 (stat) ± 0.06 (syst)",
        "1.12 ± 0.3 (stat+syst) ± 0.2 (stat)",
        "80.4 GeV ± 9.4",
        "80.4 ± 9.4 GeV ± 3 pb",
        "80.4 ± 9.4 mev",
        "1.2e-3 ± 0.1 × 10^-3 × 10^2",
        "1.2 ± 0.1 (2 sigma)",
        "> 114.4 @ 95% CL",
        "< 0.11 @ 5% CL",
    ],
)
def test_other_ways_to_be_misread_are_refused(text):
    with pytest.raises(InputError):
        parse_quoted(text)
