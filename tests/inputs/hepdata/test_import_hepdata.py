"""`ewfit import-hepdata`, on tables that are written here with each trap of real records."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
import yaml
from pytest import approx

import ewfit
from ewfit.inputs.hepdata.importing import import_hepdata

pytestmark = pytest.mark.filterwarnings("ignore::ewfit.EwfitWarning")

ROWS = [r"$\mu_{ggH}$", r"$\mu_{VBF}$", r"$\mu$ (all)"]
ENERGY = [{"name": "SQRT(S)", "units": "GEV", "value": 8000}]
RATES = {1: "mu_ggF_ZZ", 2: "mu_VBF_ZZ"}
MAPS = ["--map", rf"{ROWS[0]}=mu_ggF_ZZ", "--map", "2=mu_VBF_ZZ"]


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def entry(value, **errors):
    """A pair is an asymmetric error."""
    return {
        "value": value,
        "errors": [
            {"label": label.replace("_", " ")}
            | (
                {"asymerror": dict(zip(("plus", "minus"), size, strict=True))}
                if isinstance(size, tuple)
                else {"symerror": size}
            )
            for label, size in errors.items()
        ],
    }


def column(name, entries, qualifiers=ENERGY, **header):
    entries = [each if isinstance(each, dict) else {"value": each} for each in entries]
    return {"header": {"name": name, **header}, "qualifiers": qualifiers, "values": entries}


def write(name, axes, *columns):
    document = {
        "independent_variables": [
            {"header": {"name": "x"}, "values": [{"value": each} for each in axis]} for axis in axes
        ],
        "dependent_variables": list(columns),
    }
    Path(name).write_text((json.dumps if name.endswith("json") else yaml.dump)(document))
    return name


def rates(name="rates.yaml"):
    observed = [
        entry(1.1, stat=0.3, Total=(0.5, -0.45), syst=(0.4, -0.335)),
        entry(0.8, stat=0.12, Total=0.13, syst=0.05),
        entry(0.9, Total=0.1),
    ]
    return write(
        name, [ROWS], column("Expected", [entry(1, Total=0.2)] * 3), column("Observed", observed)
    )


def matrix(name, title, first, between, second, **header):
    """One triangle, in the other order than the table's."""
    axes = [[ROWS[1], ROWS[1], ROWS[0]], [ROWS[1], ROWS[0], ROWS[0]]]
    return write(name, axes, column(title, [second, between, first], **header))


def single(row, observable="mW", qualifiers=ENERGY, name="m", unit="GeV", **options):
    table = write("one.yaml", [], column(name, [row], qualifiers, units=unit))
    return import_hepdata(table, None, {1: observable}, **options).data.measurements[0]


EXPORT = """\
#: table_doi: 10.17182/hepdata.1.v1/t2
#: name: Table 2
#: description: Rates, in two
lines, and a blank one

#: data_file: rates.yaml
#: keyword cmenergies: 8000
#: SQRT(S) [GEV],8000
x,Expected,Total +,Total -
$\\mu_{ggH}$,1,0.2,-0.2
$\\mu_{VBF}$,1,0.2,-0.2

#: SQRT(S) [GEV],8000
x,Observed,stat +,stat -,Total +,Total -,"sys,all +","sys,all -"
$\\mu_{ggH}$,1.1,0.3,-0.3,0.5,-0.45,0.4,-0.335
$\\mu_{VBF}$,0.8,0.12,-0.12,0.13,-0.13,0.05,-0.05
"""
WEB = {
    "name": "Table 2",
    "doi": "10.17182/hepdata.1.v1/t2",
    "x_count": 1,
    "headers": [{"name": each, "colspan": 1} for each in ("x", "Expected", "Observed")],
    "qualifiers": {"SQRT(S)": [{"type": "SQRT(S)", "value": "8 TeV", "colspan": 2, "group": 0}]},
    "values": [
        {"x": [{"value": ROWS[0]}], "y": [entry(1), entry(1.1, Total=(0.5, -0.45)) | {"group": 1}]},
        {"x": [{"value": ROWS[1]}], "y": [entry(1), entry("0.8", Total="0.13")]},
    ],
}
FILES = {
    "export.csv": EXPORT,
    "windows.csv": "\ufeff" + EXPORT.replace("\n", "\r\n"),
    "spreadsheet.csv": EXPORT.replace(",", ";").replace("0.", "0,").replace("\n", ";;\n"),
    "titled.csv": EXPORT.replace("x,Expected", "My title\nx,Expected"),
    "web.json": json.dumps(WEB),
}


@pytest.mark.parametrize("name", ["rates.yaml", "rates.json", *FILES])
def test_every_format_gives_the_observed_rates_with_their_totals(run_cli, name):
    Path(name).write_bytes(FILES[name].encode()) if name in FILES else rates(name)
    axes = [[ROWS[1], ROWS[0]], [ROWS[0], ROWS[1]]]
    expected, observed = column("Expected corr.", [0.5] * 2), column("Observed corr.", [-0.25] * 2)
    both = write("c:(1).yaml", axes, expected, observed)
    words = name, "--column", "Observed", *MAPS, "--matrix", both, "-o", "out.yaml"
    outcome = run_cli("import-hepdata", *words)
    assert outcome.status == 0, outcome.stderr
    data = ewfit.read_data("out.yaml")
    assert [(m.quantity, m.value, m.error_up, m.error_down) for m in data] == [
        ("mu_ggF_ZZ_8TeV", 1.1, 0.5, 0.45),
        ("mu_VBF_ZZ_8TeV", 0.8, 0.13, 0.13),
    ]
    assert data.correlation[0, 1] == -0.25
    assert "Total" in outcome.stdout and "Observed corr." in " ".join(outcome.stdout.split())
    assert name in data.measurements[0].reference


def test_without_a_map_the_table_is_listed(run_cli):
    found = run_cli("import-hepdata", rates(), "--json").json()
    assert [each["name"] for each in found["columns"]] == ["Expected", "Observed"]
    assert [each["text"] for each in found["rows"]] == ROWS
    assert ROWS[2] in run_cli("import-hepdata", "rates.yaml").stdout
    assert run_cli("import-hepdata", "rates.yaml", "-o", "out.yaml").status == 2


def test_the_record_beside_a_table_names_it():
    Path("submission.yaml").write_text(
        "---\ncomment: x\n---\nname: Rates\ntable_doi: 10.1/t1\ndata_file: rates.yaml\n"
    )
    found = import_hepdata(rates(), "Observed", RATES)
    assert "doi:10.1/t1, Rates" in found.data.measurements[0].reference
    with pytest.raises(ewfit.InputError, match=r"one of its tables: rates\.yaml"):
        import_hepdata("submission.yaml", None, RATES)


@pytest.mark.parametrize(
    ("errors", "up", "down"),
    [
        ({"stat": 0.03, "syst": (0.04, -0.03)}, 0.05, math.hypot(0.03, 0.03)),
        ({"stat": -0.03, "syst": (-0.03, 0.04)}, 0.05, math.hypot(0.03, 0.03)),
        ({"stat": 0.03, "syst": (0.04, 0.01)}, 0.05, 0.03),
        ({"stat": 0.03, "syst": ("", -0.04)}, 0.03, 0.05),
        ({"stat": 0.03, "lumi": "0.05%"}, 0.05, 0.05),
        ({"stat": 0.03, "total_syst": 0.04}, 0.05, 0.05),
        ({"stat": 0.03, "total_syst": 0.04, "stat_+_syst": 0.05}, 0.05, 0.05),
        ({"stat": 0.03, "syst": 0.04, "Total_uncertainty": 0.051}, 0.051, 0.051),
    ],
)
def test_errors_are_signed_shifts(errors, up, down):
    found = single(entry(80.0, **errors))
    assert (found.error_up, found.error_down) == approx((up, down))


@pytest.mark.parametrize(
    "errors",
    [
        {"stat": 0.03, "Total_syst": 0.04, "jes": 0.01},
        {"stat": 0.03, "syst": 0.04, "jes": 0.032, "pdf": 0.024},
        {"stat": 0.03, "syst": 0.04, "full": 0.05},
        {"stat": 0.03, "syst": 0.04, "95%_CL": 0.1},
    ],
)
def test_a_sum_under_another_name_is_for_the_user_to_choose(errors):
    with pytest.raises(ewfit.InputError, match="--error"):
        single(entry(80.0, **errors))
    labels = [label.replace("_", " ") for label in errors][:2]
    assert single(entry(80.0, **errors), errors=labels).error == approx(0.05)


@pytest.mark.parametrize(
    ("observable", "value", "error", "unit", "expected"),
    [
        ("mW", 80360, 10, "MEV", (80.36, 0.01)),
        ("mW", 80.36, 0.01, r"$\mathrm{GeV}/c^{2}$", (80.36, 0.01)),
        ("sigma_ttH", 560, 70, "FB", (0.56, 0.07)),
        ("BR_W_e", 10.8, 0.2, "%", (0.108, 0.002)),
        ("sin2_l", 23152, 31, "$10^{-5}$", (0.23152, 0.00031)),
    ],
)
def test_units_are_free_text(observable, value, error, unit, expected):
    found = single(entry(value, stat=error), observable, unit=unit)
    assert (found.value, found.error) == approx(expected)


@pytest.mark.parametrize(
    ("value", "unit"), [(13600, ""), (13.6, "TeV"), ("13600.0", "GEV"), (13.6, "")]
)
def test_the_energy_may_be_in_either_unit(value, unit):
    energy = [{"name": r"$\sqrt{s}$", "units": unit, "value": value}]
    assert single(entry(1, stat=0.1), "mu_ggF_ZZ", energy, unit="").sqrt_s == 13.6


def test_an_old_export_has_single_quotes_and_unsigned_errors():
    Path("old.csv").write_text(
        "#: name: Table 1\n'PT IN GEV LOW','PT IN GEV HIGH','M IN MEV','a,b +','a,b -'\n"
        "0,60,80360,10,10\n60,100,'-',0,0\n"
    )
    (found,) = import_hepdata("old.csv", "M", {"0-60": "mW"}).data
    assert (found.value, found.error_up, found.error_down) == (80.36, 0.01, 0.01)
    with pytest.raises(ewfit.InputError, match="has no value"):
        import_hepdata("old.csv", "M", {2: "mW"})


def test_covariances_by_source_are_added_and_must_match_the_errors():
    table = write(
        "m.yaml", [ROWS[:2]], column("m", [entry(80.4, stat=0.03, syst=0.04)] * 2, units="GeV")
    )
    rows = {1: "mW.e", 2: "mW.mu"}
    stat = matrix("stat.yaml", "Covariance", 900, 0, 900, units="MeV$^2$")
    syst = matrix("syst.yaml", "Covariance", 0.0016, 0.0008, 0.0016)
    for options in {"matrix": [stat, syst]}, {"matrix": syst, "matrix_errors": "syst"}:
        data = import_hepdata(table, "m", rows, **options).data
        assert data.correlation[0, 1] == approx(0.0008 / 0.0025)
    with pytest.raises(ewfit.InputError, match=r"an error of 0\.04, and the table 0\.05"):
        import_hepdata(table, "m", rows, matrix=syst)
    partial = matrix("part.yaml", "Systematic correlation", 100, 50, 100)
    with pytest.raises(ewfit.InputError, match="syst errors alone"):
        import_hepdata(table, "m", rows, matrix=partial)
    data = import_hepdata(table, "m", rows, matrix=partial, matrix_errors="syst").data
    assert data.correlation[0, 1] == approx(0.0008 / 0.0025)
    bare = write("bare.yaml", [ROWS[:2]], column("m", [80.4, 80.3], units="GeV"))
    assert import_hepdata(bare, "m", rows, matrix=[stat, syst]).data.find("mW.e").error == approx(
        0.05
    )


def test_a_normalised_distribution_is_singular_but_for_its_rounding():
    shares = np.array([0.2, 0.3, 0.5])
    covariance = np.diag(shares) - np.outer(shares, shares)
    roots = np.sqrt(covariance.diagonal())
    values = (covariance / np.outer(roots, roots)).round(3) + 2e-16 * np.eye(3)
    axes = [np.repeat(ROWS, 3).tolist(), ROWS * 3]
    file = write("c.yaml", axes, column("Correlation", values.ravel().tolist()))
    with pytest.raises(ewfit.InputError, match="singular"):
        import_hepdata(rates(), "Observed", RATES | {3: "mu_WH_ZZ"}, matrix=file)
    assert import_hepdata(rates(), "Observed", RATES, matrix=file).data.correlation[0, 1] == -0.327


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (MAPS, "choose one of the columns"),
        (["--column", "Obs", *MAPS], "1 'Expected', 2 'Observed'"),
        (["--column", "2", *MAPS, "--map", "3=mu_inclusive_ZZ"], "counted twice"),
        (["--column", "2", *MAPS, "--map", "3=mu_WH_ZZ", "--matrix", "c.yaml"], "lacks row 3"),
        (["--column", "2", *MAPS, "--matrix", "what.yaml"], "--matrix-kind"),
        (["--column", "2", *MAPS, "--matrix", "asimov.yaml"], "--matrix-column"),
        (["--column", "2", *MAPS, "--matrix", "rates.yaml"], "two independent variables"),
        (["--column", "2", "--map", "_{ggH}=mu_ggF_ZZ"], "single quotes"),
        (["--column", "2", "--map", "1=mu_ggF_ZZ", "--map", "2=mu_ggF_ZZ"], "give each a label"),
        (["--column", "2", *MAPS, "--error", "Total", "--error", "stat"], "may already hold"),
    ],
)
def test_nothing_is_chosen_in_silence(run_cli, words, message):
    matrix("c.yaml", "Correlation", 1, 0.1, 1)
    matrix("what.yaml", "Value", 1, 0.1, 1)
    matrix("asimov.yaml", "Expected correlation", 1, 0.1, 1)
    outcome = run_cli("import-hepdata", rates(), *words, "-o", "out.yaml")
    assert outcome.status == 2 and message in outcome.stderr, outcome.stderr
    assert not Path("out.yaml").exists()


def test_a_number_that_is_also_a_rows_text_is_refused():
    table = write(
        "t.yaml", [[0, 1]], column("m", [entry(80.3, e=0.1), entry(80.4, e=0.1)], units="GeV")
    )
    with pytest.raises(ewfit.InputError, match="row:1 for the number, or text:1"):
        import_hepdata(table, None, {"1": "mW"})
    values = [
        import_hepdata(table, None, {key: "mW"}).data.values[0] for key in ("row:1", "text:1")
    ]
    assert values == [80.3, 80.4]


@pytest.mark.parametrize(
    ("observable", "options", "message"),
    [
        ("sigma_ggF", {"name": r"$\sigma$, $|y_H| < 2.5$", "unit": "pb"}, "total cross section"),
        ("sigma_ggF", {"name": r"$\sigma \times \mathcal{B}$", "unit": "pb"}, "for one decay"),
        ("mu_ggF_ZZ", {"unit": "fb"}, "has no unit"),
        ("mW", {"unit": "furlongs"}, "--unit"),
    ],
)
def test_a_row_that_is_not_the_observable_is_refused(observable, options, message):
    with pytest.raises(ewfit.InputError, match=message):
        single(entry(45, stat=5), observable, **options)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.json", "[" * 100_000, "nested deeper"),
        ("t.json", "[" * 30 + "]" * 30, "nested deeper"),
        ("t.yaml", "[" * 30 + "]" * 30, "nested deeper"),
        ("t.json", "[" + "1," * 5000 + "1]", "limit of 5000"),
        ("t.csv", "x,y\n" + "1,2\n" * 5001, "limit of 5000"),
        ("t.csv", " " * 2_000_001, "limit of 2 MB"),
        ("t.csv", EXPORT.replace("1.1,", "1,1,"), "decimal points"),
        ("t.csv", EXPORT * 2, "a second table"),
        ("t.yaml", "dependent_variables: [{values: [{value: 1,5}]}]", "decimal point"),
    ],
    ids=lambda each: each[:20],
)
def test_a_file_that_is_damaged_or_past_a_limit_is_refused(run_cli, name, text, message):
    Path(name).write_text(text)
    outcome = run_cli("import-hepdata", name)
    assert outcome.status == 2 and message in outcome.stderr, outcome.stderr


FOREIGN = {
    "table.yaml": ("independent_variables: []\ndependent_variables: []\n", "import-hepdata"),
    "table.json": (json.dumps(WEB), "import-hepdata"),
    "table.csv": (EXPORT, "import-hepdata"),
    "submission.yaml": ("---\ncomment: x\n---\nname: a\ndata_file: a.yaml\n", "HEPData record"),
    "w.json": ('{"$schema": "https://example.org/popxf-1.0.json", "data": {}}', "POPxf"),
    "point.spc": ("# A point\nBLOCK MASS  # masses\n#\n   25  1.25E+02  # h\n", "SLHA"),
}


@pytest.mark.parametrize("name", FOREIGN)
@pytest.mark.parametrize("command", [["{}"], ["average", "{}"], ["sm", "--set", "data.add={}"]])
def test_another_programs_file_is_named(run_cli, name, command):
    text, message = FOREIGN[name]
    Path(name).write_text(text)
    outcome = run_cli(*(word.format(name) for word in command))
    assert outcome.status == 2 and message in outcome.stderr, outcome.stderr
