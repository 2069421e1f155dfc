import dataclasses
import json
import os
import pickle
import shutil
import warnings
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray

import ewfit
from ewfit.fit.storage.writer import Patches
from ewfit.stats.chains import Lengths


@pytest.fixture
def copy(stu_file, tmp_path):
    return Path(shutil.copy(stu_file, tmp_path))


def replace_document(path, name, text):
    with h5py.File(path, "r+") as file:
        del file["ewfit"][name]
        file["ewfit"][name] = text


def test_xarray_opens_it_while_ewfit_has_it_open(stu_file):
    result = ewfit.Result.open(stu_file)
    with warnings.catch_warnings(action="error"), xarray.open_datatree(stu_file) as tree:
        assert tuple(tree["posterior"].data_vars) == result.names
        assert dict(tree["posterior"].sizes) == {"chain": 4, "draw": 5000}
        assert np.array_equal(tree["posterior"]["draw"], np.arange(5000))
        assert tree["posterior"]["mW"].attrs["units"] == "GeV"
        assert tree["warmup_posterior"]["S"].shape == (4, 2000)
        assert np.array_equal(tree["posterior"]["S"].sel(chain=2), result.draws("S")[2])


def test_arviz_reads_it_as_inference_data(stu_file):
    with warnings.catch_warnings(action="ignore"):
        import arviz

        table = arviz.summary(arviz.from_netcdf(stu_file), var_names=["S"], round_to="none")
    found = ewfit.Result.open(stu_file).summary.quantities["S"]
    assert found.mean == pytest.approx(table.loc["S", "mean"], abs=1e-12)
    assert found.r_hat == pytest.approx(table.loc["S", "r_hat"], abs=1e-5)
    assert found.ess == pytest.approx(table.loc["S", "ess_bulk"], rel=1e-3)


def test_arviz_ranks_no_models_on_the_total_likelihood(stu_file, sm_file):
    with warnings.catch_warnings(action="ignore"):
        import arviz

        fits = {path.stem: arviz.from_netcdf(path) for path in (stu_file, sm_file)}
        with pytest.raises(TypeError):
            arviz.compare(fits)
        with pytest.raises(TypeError, match="log likelihood not found"):
            arviz.loo(fits["sm"])
    total = fits["stu"].sample_stats["total_log_likelihood"]
    assert np.array_equal(ewfit.Result.open(stu_file).statistic("log_likelihood"), total)


@pytest.mark.parametrize(
    "name", ["posterior/S", "warmup_posterior/mW", "sample_stats/total_log_likelihood"]
)
def test_zeros_among_the_draws_are_refused(run_cli, copy, name):
    with h5py.File(copy) as file:
        offset = file[name].id.get_offset()
    with copy.open("r+b") as file:
        file.seek(offset + 40_000)
        file.write(bytes(16_384))
    outcome = run_cli("summary", copy)
    assert (outcome.status, outcome.stdout, "is damaged" in outcome.stderr) == (2, "", True)


def test_a_changed_digit_in_a_document_is_refused(copy):
    copy.write_bytes(copy.read_bytes().replace(b'"value": 0.0996', b'"value": 0.0997'))
    with pytest.raises(ewfit.InputError, match="is damaged"):
        ewfit.Result.open(copy)


def test_it_says_how_it_was_made_in_plain_hdf5_and_strict_json(stu_file):
    with h5py.File(stu_file) as file:
        assert dict(file.attrs) == {
            "ewfit_format": 2,
            "ewfit_version": ewfit.__version__,
            "seed": 1,
            "converged": 1,
        }
        texts = {name: each.asstr()[()] for name, each in file["ewfit"].items()}
    config = texts.pop("config")
    documents = {name: json.loads(text, parse_constant=pytest.fail) for name, text in texts.items()}
    measured = {each["observable"]: each for each in documents["measurements"]["measurements"]}
    assert (measured["AFB_b"]["value"], measured["AFB_b"]["error_up"]) == (0.0996, 0.0016)
    assert ewfit.Config.from_text(config).problem() == ewfit.Result.open(stu_file).problem


def test_what_is_read_is_what_was_fitted(tmp_path):
    config = ewfit.Config.load("sm.cfg").set("sampler.draws", 3).set("sampler.burn_in", 0)
    config.set("measurements.mW", "80.37 +0.01 -0.02").set("error_on_error.Gamma_W", 0.2)
    config.set("fit.title", "<b>Größe</b> 100 %").set("sampler.method", "gibbs")
    written = ewfit.run(config, tmp_path / "a b" / "é.h5")
    read = ewfit.Result.open(written.path)
    assert (read.problem, read.seed, read.ranges) == (written.problem, written.seed, written.ranges)
    assert read.summary.to_json() == written.summary.to_json()
    assert np.isnan(read.summary.quantities["mW"].r_hat)
    assert read.quantity("mW").validity == written.quantity("mW").validity
    assert read.burn_in("mW").shape == (4, 0)
    assert read.statistic("variance_factor.Gamma_W").shape == (4, 3)


def test_a_long_reference_of_many_rows_is_stored_once(tmp_path):
    problem, reference = ewfit.Config.load("sm.cfg").set("sampler.draws", 3).problem(), "ab" * 5000
    data = problem.data
    for name in data.names:
        data = data.replace(name, reference=reference)
    path = ewfit.run(problem.replace(data=data), tmp_path / "fit.h5").path
    assert path.read_bytes().count(reference.encode()) == 1
    assert {each.reference for each in ewfit.Result.open(path).problem.data} == {reference}


def test_names_that_hdf5_has_a_use_for(tmp_path):
    problem = ewfit.Config.load("sm.cfg").set("sampler.draws", 10).problem()
    data = problem.data.replace("mW", label="D0/CDF é", error_on_error=0.2)
    result = ewfit.run(problem.replace(data=data, method="gibbs"), tmp_path / "fit.h5")
    assert (ewfit.Result.open(result.path).statistic("variance_factor.mW.D0/CDF é") > 0).all()


@pytest.mark.parametrize(
    "prior",
    [
        ewfit.flat_in(lambda x: x**3 + x, -1, 1),
        ewfit.Maxent(-1, 1, mean=0.1, sd=0.2),
        ewfit.Jeffreys(-1, 1),
    ],
    ids=["flat_in", "maxent", "jeffreys"],
)
def test_a_prior_made_in_python_is_read_back(stu_file, tmp_path, prior):
    problem = ewfit.Result.open(stu_file).problem.with_prior("S", prior)
    ewfit.run(problem.replace(lengths=Lengths(1, 10, 0)), tmp_path / "fit.h5")
    assert ewfit.Result.open(tmp_path / "fit.h5").problem.priors["S"] == prior


def test_a_prior_that_could_not_be_read_back_is_refused_before_sampling(stu_file, tmp_path):
    class Mine(ewfit.Flat):
        pass

    problem = ewfit.Result.open(stu_file).problem.with_prior("S", Mine(-1, 1))
    with pytest.raises(ewfit.InputError, match="cannot hold the prior of S, of the class Mine"):
        ewfit.run(problem, tmp_path / "fit.h5")
    assert not list(tmp_path.iterdir())


def test_a_newer_format_asks_for_an_upgrade(copy):
    with h5py.File(copy, "w") as file:
        file.attrs["ewfit_format"] = 3
    with pytest.raises(ewfit.InputError, match=r"has format 3.*upgrade ewfit"):
        ewfit.Result.open(copy)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (Path.unlink, "there is no result file"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_text("[fit]\n"), "is not an HDF5 file"),
        (lambda path: h5py.File(path, "w").close(), "is not a result of ewfit"),
        (lambda path: os.truncate(path, path.stat().st_size - 1), "damaged or cut short"),
        (lambda path: replace_document(path, "summary", "{}"), "damaged"),
        (lambda path: replace_document(path, "problem", "[1]"), "damaged"),
        (lambda path: replace_document(path, "statistics", np.void(pickle.dumps({}))), "damaged"),
    ],
)
def test_what_is_not_a_result_is_named_for_what_it_is(run_cli, copy, spoil, message):
    spoil(copy)
    outcome = run_cli("summary", copy)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_draws_of_another_shape_are_refused_unread(copy):
    with h5py.File(copy, "r+") as file:
        del file["posterior/S"]
        file["posterior"].create_dataset("S", (4, 10**12), "f8", chunks=True)
    with pytest.raises(ewfit.InputError, match="damaged"):
        ewfit.Result.open(copy).draws("S")


def test_the_stored_text_of_a_plugin_never_runs(run_cli, copy, tmp_path):
    problem = ewfit.Result.open(copy).problem
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    plugin = dataclasses.replace(problem.models[0], name="a.py", text=code)
    replace_document(copy, "problem", json.dumps(problem.replace(models=(plugin,)).to_json()))
    assert run_cli("summary", copy, "--table", "all").status == 0
    with pytest.raises(ewfit.InputError, match=r"needs the plug-in a\.py"):
        ewfit.run(ewfit.Result.open(copy).problem)
    assert not (tmp_path / "ran").exists()


def test_patches_read_back_like_a_file():
    patches = Patches()
    for offset, content in [(10**12, b"abcdef"), (10**12 + 2, b"XY"), (10**12 + 8, b"z")]:
        patches.seek(offset)
        patches.write(content)
    patches.seek(-10, os.SEEK_END)
    assert patches.read(10) == b"\0abXYef\0\0z"


def test_warnings_of_the_config_and_the_checks_are_stored(run_cli, stu_file, monkeypatch):
    def check(problem):
        ewfit.errors.warn("/home/alice/my.cfg:3: a second remark")

    monkeypatch.setattr("ewfit.fit.checks.acceptance.warn_of_absent_contact_terms", check)
    problem = ewfit.Result.open(stu_file).problem.replace(warnings=("a first remark",))
    with pytest.warns(ewfit.EwfitWarning, match="second remark"):
        ewfit.run(problem, "fit.h5")
    stored = run_cli("summary", "fit.h5", "--json").json()["warnings"]
    assert stored[-2:] == ["a first remark", "my.cfg:3: a second remark"]
    assert "a second remark" in run_cli("summary", "fit.h5", "--latex").stdout
