"""What the lines of HEPfit's files become, and which are refused."""

import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ewfit import EwfitWarning, InputError, read_hepfit
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.hepfit import names
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.physics.model import Model

INPUTS = """\
ModelParameter Mz 91.19 0. .02
ModelParameter mHl 125. 0. 0.   a remark
ModelParameter mtop 173 1 0
ModelParameter AlsMz 0.118 0.001 0.002
ModelParameter dAle5Mz 0.0276 0 0
"""
HEAD = "StandardModel\n" + INPUTS  # so that a test's own lines start at 7


def line(th, numbers="", use=None, name=None, keyword="Observable"):
    use = use or ("MCMC weight" if numbers else "noMCMC noweight")
    return f"{keyword} {name or th} {th} #Gamma_{{x}}~y 1. -1. {use} {numbers}\n"


MW, WIDTH = line("Mw", "80.37 0.02 0"), line("GammaZ", "2.495 0.002 0")
PAIR = "CorrelatedGaussianObservables pair 2\n" + MW + WIDTH


@pytest.fixture
def read(tmp_path):
    def read(text, monte_carlo=None):
        (tmp_path / "model.conf").write_bytes(text.encode())
        (tmp_path / "mc.conf").write_bytes((monte_carlo or "").encode())
        return read_hepfit(tmp_path / "model.conf", monte_carlo and tmp_path / "mc.conf")

    return read


def test_every_name_is_one_of_ours():
    for name in (names.OBSERVABLES | names.INPUTS | names.THEORY_ERRORS).values():
        assert Model().quantity(name).name == name


def test_priors_and_conventions(read):
    problem = read(HEAD + "ModelParameter delMw 0 0 0.004\n" + MW).problem()
    assert {name: prior.ranges[0] for name, prior in problem.priors.items()} == {
        "mZ": (91.17, 91.21),
        "mt": (168, 178),
        "alpha_s": (0.111, 0.125),
        "theory_mW": (-0.004, 0.004),
    }
    assert (problem.priors["mt"].sigma, problem.priors["alpha_s"].half_width) == (1, 0.002)
    assert (problem.fixed["mH"], problem.fixed["theory_R_b"], problem.theory.R_l) == (
        125,
        0,
        "averaged",
    )


def test_the_cut_of_a_prior_does_not_bound_an_indirect_determination(read):
    moved = priors_as_measurements(read(HEAD + MW).problem())
    assert moved.priors["mt"].ranges[0] == (100, 250)
    assert moved.priors["alpha_s"].ranges[0] == (0.05, 0.2)


def test_a_member_that_is_not_fitted_leaves_with_its_row_and_column(read):
    members = MW + line("Rbottom", "0.216 0.001 0", "noMCMC weight") + WIDTH.replace(" 0\n", " 1\n")
    matrix = "1 0.1 0.3\n  0.1 1 0.2\n0.3 0.2 1\n"
    setup = read(HEAD + "CorrelatedGaussianObservables three 3\n" + members + matrix)
    problem = setup.problem()
    assert problem.data.names == ("mW", "Gamma_Z")
    assert problem.data.correlation.tolist() == [[1, 0.3], [0.3, 1]]
    assert [each.flat_error for each in problem.data] == [0, 0]
    assert problem.observables == ("R_b",)
    assert [each.name for each in setup.skipped] == ["GammaZ"]


def test_the_last_member_of_a_block_keeps_its_flat_error(read):
    members = line("Mw", "80.37 0.02 0.01") + line("GammaZ")
    text = HEAD + "CorrelatedGaussianObservables pair 2\n" + members + "1 9\n9 1\n"
    assert [each.flat_error for each in read(text).problem().data] == [0.01]


def test_an_inverse_covariance(read):
    inverse = np.linalg.inv([[4e-4, 2e-5], [2e-5, 4e-6]])
    rows = "".join(f"{a} {b}\n" for a, b in inverse.tolist())
    members = line("Mw", "80.37 0. 0.") + line("GammaZ", "2.495 0. 0.")
    data = read(HEAD + "ObservablesWithCovarianceInverse pair 2\n" + members + rows).problem().data
    assert [each.error for each in data] == pytest.approx([0.02, 0.002])
    assert data.correlation[0, 1] == pytest.approx(0.5)


def test_correlated_parameters_lose_those_that_we_lack(read):
    block = (
        "CorrelatedGaussianParameters theory 3\nModelParameter delR0b 0 2e-4 0\n"
        "ModelParameter FK 0.156 0.001 0\nModelParameter delR0c 0 1e-4 0\n"
        "1 0.1 -0.4\n0.1 1 0.2\n-0.4 0.2 1\n"
    )
    prior = read(HEAD + block + MW).problem().priors["theory_R_b", "theory_R_c"]
    assert (*prior.sigma, prior.correlation[0][1]) == (2e-4, 1e-4, -0.4)


def test_repeated_names_all_count(read):
    lines = [line("Mw", "80.4 0.02 0", name=name) for name in ("Mw", "Mw", "CDF(II)/2022")]
    assert read(HEAD + "".join(lines)).problem().data.names == (
        "mW.Mw",
        "mW.Mw_2",
        "mW.CDF_II_2022",
    )


def test_a_gaussian_prior_on_top_of_a_measurement_is_kept_with_a_warning(read):
    with pytest.warns(
        EwfitWarning, match=r"model\.conf:4: the prior of mt and the measurement mt differ"
    ):
        problem = read(HEAD + line("mtop", "172 1 0")).problem()
    assert problem.data.names == ("mt",) and problem.priors["mt"].mu == 173


def test_a_prior_that_repeats_a_measurement_is_refused(read):
    with pytest.raises(InputError, match=r"model\.conf:4: the prior of mt repeats"):
        read(HEAD + line("mtop", "173 1 0")).problem()


def test_measurements_that_overlap_all_count_as_in_hepfit(read, tmp_path):
    average, cms = line("Mw", "80.3692 0.0133 0", name="pdg"), line("Mw", "80.376 0.033 0")
    setup = read(HEAD + PAIR + "1 0\n0 1\n" + MW + average + cms)
    with pytest.warns(EwfitWarning, match="both count, as in HEPfit"):
        problem = setup.problem()
        written = setup.write(tmp_path / "model.cfg")[0]
    assert len(problem.data.matching("mW")) == 4 and load_problem(written) == problem


def test_the_convention_of_r_l_is_stated_and_an_early_set_up_is_recognised(read, tmp_path):
    text = HEAD + line("Rlepton", "20.767 0.025 0")
    assert not read(HEAD + MW).notes and not read(text).problem().warnings
    assert "theory.R_l=massless" in read(text).notes[0]
    assert "theory.R_l=massless" in read(text).write(tmp_path / "r.cfg")[0].read_text()
    with pytest.warns(EwfitWarning, match=r"conf:8: this line is from an early version"):
        problem = read(text + "ModelFlag EWCHMN 0").problem(["theory.R_l=massless"])
    assert problem.theory.R_l == "massless" and problem.warnings[0].startswith("model.conf:8")


def test_what_cannot_affect_the_fit_is_skipped_and_listed(read):
    extras = (
        "StandardModel\nModelFlag R0bApproximate 1\nModelFlag KappaZ OMSI\n"
        "ModelFlag MWinput False\n"
        "ModelFlag MPll_Lattice_flag true\nModelParameter GF 1.16637e-5 0 0\n"
        "ModelParameter BK(1/2)1 0.5 0.1 0\nModelParameter delGammaWlv 0 0 0\n"
        "CorrelatedObservables both 2\n" + line("epsilon1") + line("alphaMz")
        + line("P5p", "0 0 0 1.1 6", "noMCMC noweight", keyword="BinnedObservable")
        + "Observable2D flat Mw W 0 0 noMCMC noweight mtop t 0 0\n"
        "Observable2D tall noMCMC noweight\n"
        "Observable Mw W 0 0 0 0 0\nObservable mtop t 0 0 0 0 0\n"
        "ModelParaVsObs old mtop t 0 0 Mw W 0 0\n"
    )  # fmt: skip
    setup = read(HEAD + extras + MW)
    listed = "R0bApproximate KappaZ MWinput MPll_Lattice_flag GF BK(1/2)1 delGammaWlv epsilon1 P5p"
    assert [each.name for each in setup.skipped] == [*listed.split(), "flat", "tall", "old"]
    assert setup.problem() == read(HEAD + MW + line("alphaMz")).problem()


def test_a_file_as_windows_saves_it(read):
    text = HEAD + PAIR + "1 0.5\n0.5 1"
    saved = "\ufeff  # Müller\n" + text.replace(" ", " \t").replace("\n", " \r\n")
    assert read(saved).problem() == read(text).problem()


def test_includes_are_relative_to_the_including_file(read, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "all.conf").write_text(INPUTS + "IncludeFile w.conf\n")
    (tmp_path / "parts" / "w.conf").write_text(MW)
    assert read("StandardModel\nIncludeFile parts/all.conf").problem() == read(HEAD + MW).problem()


@pytest.mark.parametrize(
    ("text", "number", "cause"),
    [
        ("NPEpsilons\n" + INPUTS, 1, "absolute"),
        ("NPSMEFTd6\n" + INPUTS, 1, "these can: StandardModel"),
        ("NPZbbbarLinearized\n" + INPUTS, 1, "linearises"),
        ("NPSTU\n" + INPUTS, 1, "obliqueS, obliqueT, obliqueU"),
        (INPUTS, 1, "fragment"),
        ("NChains 4", 1, "Monte Carlo file"),
        (HEAD.replace("173", "17x3"), 4, "17x3"),
        (HEAD.replace("173 1 0", "173 1"), 4, "ends before"),
        (HEAD.replace("173 1", "173 -1"), 4, "negative"),
        (HEAD.replace("173 1", "173 100"), 4, "unphysical"),
        (HEAD + "NPSTU", 7, "already StandardModel"),
        (HEAD + "ModelParameter mtop 172 1 0", 7, "also defined"),
        (HEAD + "ModelParameter GF 1.167e-5 0 0", 7, "holds GF fixed"),
        (HEAD + "ModelParameter ale 7.2973525e-3 1e-9 0", 7, "holds ale fixed"),
        (HEAD + "ModelParameter delGammaWqq 0 0.001 0", 7, "W's partial widths"),
        (HEAD + "ModelFlag MWinput true", 7, "scheme"),
        (HEAD + "ModelFlag NotLinearizedNP true", 7, "unknown flag"),
        (HEAD + "Observible x", 7, "did you mean 'Observable'"),
        (HEAD + "IncludeFile absent.conf", 7, "absent.conf"),
        (HEAD + "IncludeFile model.conf", 7, "cyclic"),
        (HEAD + line("DmBd", "0.5 0.1 0"), 7, "cannot predict"),
        (HEAD + line("obliqueS", "0 0.1 0"), 7, "cannot predict"),
        (HEAD + line("Mw", "80.4 0 0"), 7, "no error"),
        (HEAD + line("Mw", "80400 20 0"), 7, "MeV"),
        (HEAD + line("Mw", "stem histogram", "MCMC file"), 7, "ROOT"),
        (HEAD + line("Mw", "80.4 .1 .2", keyword="AsyGausObservable"), 7, "80.4 +0.2 -0.1"),
        (HEAD + MW.replace("~", " "), 7, "a label has ~"),
        (HEAD + "HiggsObservable h BrHtoZZ h 0 0 MCMC parametric LHC8 data", 7, "likelihood"),
        (HEAD + "Observable2D h Mw W 0 0 MCMC file a b mtop t 0 0", 7, "likelihood"),
        (HEAD + PAIR + "1 0.5\n0.4 1", 11, "not symmetric"),
        (HEAD + PAIR + "1 1\n1 1", 7, "not positive definite"),
        (HEAD + PAIR + "1 0\n", 7, "ends inside"),
        (HEAD + PAIR + "1 0\n0 1\n0 1", 12, "belong to no block"),
        (HEAD + PAIR + MW + "1 0\n0 1", 10, "check the block's count"),
        (HEAD + PAIR.replace("0.02 0", "0 0.02") + "1 0\n0 1", 8, "no Gaussian error"),
        (HEAD + PAIR.replace("pair 2", "pair 1e9"), 7, "limit"),
    ],
    ids=lambda value: value if len(str(value)) < 30 else "",
)
def test_what_would_change_the_likelihood_is_refused_with_its_line(read, text, number, cause):
    with pytest.raises(InputError) as caught:
        read(text).problem()
    assert (Path(caught.value.location.file).name, caught.value.location.line) == (
        "model.conf",
        number,
    )
    assert cause in caught.value.message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## nothing\nPrintLogo true", ("auto", 5, 100_000, 1, None)),
        ("NChains\t3 \r\nIterations 2000\nSeed 7", ("auto", 3, 2000, 1, 7)),
        ("NChains 0\nIterations 10000000\nSeed 0", ("auto", 4, 2_500_000, 4, None)),
        ("ParallelTempering true\nPTTemperatures 1:2:4", ("tempered", 5, 100_000, 1, None)),
    ],
)
def test_the_monte_carlo_file(read, text, expected):
    problem = read(HEAD + MW, text).problem()
    lengths = problem.lengths
    assert (problem.method, lengths.chains, lengths.draws, lengths.thin, problem.seed) == expected


@pytest.mark.parametrize(
    "text", ["Iteration 10", "Iterations 0", "Iterations many", "NChains 1e6", "Seed", MW, "Seed 2"]
)
def test_slips_in_the_monte_carlo_file(read, text):
    with pytest.raises(InputError, match=r"mc\.conf:2: "):
        read(HEAD + MW, f"Seed 1\n{text}").problem()


VALID = (HEAD + PAIR + "1 0.5\n0.5 1\n" + line("Rbottom", "0.216 0.001 0.001")).splitlines()
TELLING = (
    "0 1 2 -1 1e400 1e300 1e-320 nan . # MCMC noMCMC file Mw GF mtop Observable Observable2D "
    "ModelFlag IncludeFile CorrelatedGaussianParameters ObservablesWithCovarianceInverse "
    "CorrelatedObservables HiggsObservable AsyGausObservable NPZbbbar"
)
ANY_BUT_PATHS = st.text(st.characters(codec="utf-8", exclude_characters="/\\~"), max_size=4)
WORDS = st.sampled_from(TELLING.split()) | ANY_BUT_PATHS
EDITS = st.lists(st.tuples(st.integers(0, len(VALID) - 1), st.integers(0, 10), WORDS), max_size=3)


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=250,
    suppress_health_check=list(HealthCheck),
)
@given(EDITS, st.just([]) | st.lists(st.sampled_from(["NChains", "Iterations", "\n"]) | WORDS))
def test_any_text_gives_a_config_that_loads_or_an_input_error(read, tmp_path, edits, monte_carlo):
    lines = [each.split() for each in VALID]
    for row, column, word in edits:
        lines[row][column % len(lines[row])] = word
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EwfitWarning)
        try:
            setup = read("\n".join(map(" ".join, lines)), " ".join(monte_carlo) or None)
            direct = setup.problem()
        except InputError as error:
            assert error.location.file.startswith(str(tmp_path))
            return
        assert load_problem(setup.write(tmp_path / "model.cfg", force=True)[0]) == direct
