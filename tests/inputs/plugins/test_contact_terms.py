"""Contact terms and gaps in the contract of a plug-in."""

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.errors import InputError

HEAD = """
from ewfit import ContactTerms, Gap, Parameter, Shifts
parameters = [Parameter("g"), Parameter("M", default=200.0)]
def shifts(p, sm):
    return Shifts()
"""
B_L = f"""{HEAD}
formula_gaps = [Gap("M", 100, 300, "it resonates", lep2=True)]
def contact_terms(p, sm, q2):
    C = p.g**2 / (q2 - p.M**2)
    return ContactTerms(LL_mu=C, LR_mu=C, RL_mu=C, RR_mu=C, nuL_e=C, nuR_e=C)
"""
WITHOUT = """
from ewfit import Parameter, Shifts
parameters = [Parameter("x")]
def contact_terms(x):
    return 2 * x
def shifts(p, sm):
    return Shifts(T=contact_terms(p.x), DL_e=p.x / 1000)
def QW_Cs(p, sm):
    return 3 * p.x
observables = [QW_Cs]
"""


@pytest.fixture
def plugin(tmp_path):
    def saved(text):
        (tmp_path / "model.py").write_text(text)
        return tmp_path / "model.py"

    return saved


def test_a_plug_in_gives_the_exchange_of_a_B_L_boson(plugin):
    names = ["gV_nue", "sigma_mumu_130.2GeV", "AFB_mumu_206.6GeV"]
    point = {"g": 0.1, "M": np.array([40.0, 400.0, 200.0])}
    with pytest.warns(match="LEP 2 with M from 100 to 300"):
        shipped = ewfit.predict(point, "z_prime", overrides=["z_prime.charges=B-L"])
    with pytest.warns(match="it resonates"):
        own = ewfit.predict(point, plugin(B_L))
    single = ewfit.predict({"g": 0.1, "M": 400}, plugin(B_L))
    for name in names:
        assert own[name] == approx(shipped[name], rel=1e-12, nan_ok=True)
        assert single[name] == approx(own[name][1]) != ewfit.predict()[name]


def test_a_plug_in_may_use_our_names_for_its_own_ends(plugin):
    found = ewfit.predict({"x": 0.1}, plugin(WITHOUT))
    assert found["QW_Cs"] == approx(0.3)
    assert found["gL2_nuN"] == approx(ewfit.predict({"T": 0.2}, "oblique")["gL2_nuN"])


def test_a_fit_says_that_it_takes_contact_terms_as_zero(plugin, run_cli):
    edits = [f"fit.model={plugin(WITHOUT)}", "parameters.x=flat(-1,1)", "data.add=QW_p_qweak"]
    flags = [f"--set={edit}" for edit in (*edits, "sampler.draws=1000", "sampler.seed=1")]
    found = run_cli("sm_by_flavour", *flags, "--json").json()
    assert sum("no contact terms" in warning for warning in found["warnings"]) == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def contact_terms(p, sm): return ContactTerms()", r"a function of \(p, sm, q2\)"),
        ("def contact_terms(p, sm, q2): return Shifts()", "must return ContactTerms"),
        ("def contact_terms(p, sm, q2): return ContactTerms(LL_muon=1)", "LL_mu"),
        ("def contact_terms(p, sm, q2): return ContactTerms(LL_mu=1 / q2)", "ZeroDivision"),
        ("def contact_term(p, sm, q2): return ContactTerms()", "looks for the name"),
        ("formula_gaps = [('M', 1, 2)]", "a list of Gap"),
        ("formula_gaps = [Gap('M', 2, 1, 'why')]", "lower end first"),
        ("formula_gaps = [Gap('m', 1, 2, 'why')]", "parameter 'm'"),
    ],
)
def test_mistakes_are_reported_at_their_line(plugin, text, words):
    with pytest.raises(InputError, match=words) as caught:
        ewfit.predict({}, plugin(HEAD + text))
    assert caught.value.location.line == 6
