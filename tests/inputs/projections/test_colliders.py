"""Collider files, shipped and of a user's own, in a config."""

import math
from pathlib import Path

import pytest
from pytest import approx

import ewfit
from ewfit.analyses.projection.outlooks import projected
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.projections.colliders import find_collider
from ewfit.inputs.shipped import shipped_colliders

pytestmark = pytest.mark.filterwarnings("ignore::ewfit.EwfitWarning")

MINE = """\
title: My machine
theory: future
theory_errors: {theory_mW: 0.5 MeV}
measurements:
  - {observable: mW, error: 2, unit: MeV, today: join}
  - {observable: Gamma_W, relative_error: 0.1%}
  - {observable: sigma_had, error: [3 pb, 4 pb], recalled: true}
blocks:
  - {names: [mW, Gamma_W], correlation: [[1], [-0.3, 1]]}
"""


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.yaml").write_text(MINE)


def both_routes(config, collider, edits=(), **options):
    """The problem of a config, once it is known to be that of `project` too."""
    own = [f"projection.{key}={value}" for key, value in options.items()]
    Path("today.cfg").write_text(ewfit.Config.load(config).update(dict(edits)).text())
    configured = load_problem("today.cfg", [f"projection.collider={collider}", *own])
    centre = options.pop("centre", "model")
    direct = projected(load_problem("today.cfg"), find_collider(collider), options, centre=centre)
    assert (configured.priors, configured.theory) == (direct.priors, direct.theory)
    assert configured.data.differences(direct.data) == []
    assert ewfit.Config.from_text(configured.config_text).problem() == configured
    return configured


def test_a_file_gives_errors_correlations_and_what_they_replace():
    problem, today = both_routes("st", "mine.yaml"), load_problem("st").data
    data = problem.data
    assert [each.error for each in data.matching("mW")] == [0.002, today.find("mW").error]
    assert data.find("Gamma_W").error == approx(0.001 * 2.09, rel=1e-3)
    assert data.find("sigma_had").error == approx(0.005)
    assert data.correlated_pairs["Gamma_W", "mW.mine"] == -0.3
    assert problem.priors["theory_mW"].sd == 0.0005
    # The scenario has none for sigma_had, and none for R_c, which this collider does not measure.
    assert problem.priors["theory_sigma_had"].sd == 0.006 and "theory_R_c" not in problem.priors
    said = " ".join(problem.warnings)
    assert "today's are taken: theory_sigma_had" in said and "sigma_had are recalled" in said


def test_the_newer_fcc_ee_brings_the_conservative_errors_with_those_of_extraction():
    problem = both_routes("st", "fcc_ee_2025")
    assert (problem.theory.formulas, problem.priors["theory_Gamma_Z"].sd) == ("griffin", 8e-5)
    errors = {name: problem.data.find(name).error for name in ("Gamma_Z", "mt")}
    assert errors == approx(
        {"Gamma_Z": math.hypot(1.3e-5, 3.5e-5), "mt": math.hypot(0.0068, 0.035)}
    )
    assert load_problem("fcc_ee_2025", ["theory.extraction=none"]).data.find("mt").error == 0.0068


@pytest.mark.parametrize("name", shipped_colliders())
def test_every_shipped_collider_suits_a_config(name):
    problem, collider = both_routes("sm", name), find_collider(name)
    assert set(collider.data.names) <= set(problem.data.names)
    assert ("recalled, and have not" in " ".join(problem.warnings)) == bool(collider.recalled)


def test_moller_brings_its_own_theory_error():
    assert both_routes("sm", "moller").priors["theory_QW_e"].sd == 0.00024


@pytest.mark.parametrize(
    ("edits", "errors"),
    [
        ({"data.exclude": "mW"}, []),
        ({"measurements.mW": "80.4335 +- 0.0094"}, [3.8e-4]),
        ({"data.exclude": "mW.", "measurements.mW.cdf": "80.43 +- 0.01"}, [3.8e-4]),
    ],
)
def test_what_a_fit_says_of_todays_measurements_gives_way_but_an_exclusion_holds(edits, errors):
    assert [each.error for each in both_routes("st", "fcc_ee", edits).data.matching("mW")] == errors


def test_data_are_centred_on_the_model_or_on_the_standard_model():
    standard = both_routes("sm", "hl_lhc").data.find("mW").value
    assert both_routes("st", "hl_lhc", T=0.1).data.find("mW").value - standard == approx(
        0.044, 0.03
    )
    doublet = both_routes("fermion_doublet", "hl_lhc", centre="sm")
    assert doublet.data.find("mW").value == approx(standard, abs=1e-9)
    assert "leaves out mu_ggF_bb" in doublet.warnings[0] and not doublet.data.matching("mu_ggF_bb")
    assert abs(both_routes("fermion_doublet", "hl_lhc").data.find("mW").value - standard) > 1e-3


def test_a_mass_that_decouples_beyond_its_prior_gives_the_standard_models_data():
    standard = both_routes("sm", "moller").data.find("QW_e").value
    assert both_routes("z_prime", "moller").data.find("QW_e").value == approx(standard, abs=1e-7)


def test_init_copies_the_colliders_and_an_edited_copy_is_used(run_cli):
    assert run_cli("init").status == 0
    copy = Path("colliders/ilc.yaml")
    copy.write_text(copy.read_text().replace("mW, error: 0.0025", "mW, error: 0.001"))
    assert load_problem("configs/ilc.cfg").data.find("mW").error == 0.001
    listed = run_cli("list", "colliders", "--json").json()["colliders"]
    assert listed["cepc_2025"]["recalled"] == ["mZ", "mW"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("error: 2,", "value: 80.4, error: 2,", "has no 'value'"),
        ("error: 2, unit: MeV", "error: 2", "if that is in MeV"),
        ("relative_error", "error", "'relative_error'"),
        (
            "observable: sigma_had, error: [3 pb, 4 pb]",
            "observable: sigma_hd, error: 1",
            "'sigma_had'",
        ),
        ("today: join", "today: add", "unknown today"),
        ("theory: future", "theory: futur", "did you mean 'future'"),
        ("theory: future", "replaces: [R_ll]", "did you mean 'R_l'"),
        ("0.5 MeV", "0.5 pb", "one number, in GeV"),
        ("-0.3", "-1.3", "outside -1 to 1"),
    ],
)
def test_a_slip_in_a_file_is_refused_at_its_line(old, new, message):
    Path("mine.yaml").write_text(MINE.replace(old, new))
    with pytest.raises(ewfit.InputError, match=message) as refusal:
        load_problem("st", ["projection.collider=mine.yaml"])
    assert refusal.value.location.file == "mine.yaml" and refusal.value.location.line
