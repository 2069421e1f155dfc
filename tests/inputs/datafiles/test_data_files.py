"""Data files as people save them, and the mistakes that they make in them."""

import itertools
import math
import re

import numpy as np
import pytest

from ewfit import Data, InputError, Measurement, read_data, write_data
from ewfit.inputs.datafiles.files import data_text

ROWS = """\
measurements:
  - {observable: A_e, label: sld, value: 0.1516, error: 0.0021}
  - {observable: A_mu, value: -0.142, error: 0.015}
  - {observable: mW, value: 80.3692, error_up: 0.02, error_down: 0.01}
"""
FULL = "correlation:\n  - [1, 0.038, -0.2]\n  - [0.038, 1, 0]\n  - [-0.2, 0, 1]\n"
YAML = ROWS + FULL
CSV = """\
observable,label,value,error,error_up,error_down,A_e.sld,A_mu,mW
A_e,sld,0.1516,0.0021,,,1,0.038,-0.2
A_mu,,-0.142,0.015,,,0.038,1,0
mW,,80.3692,,0.02,0.01,-0.2,0,1
"""
BLOCK_STYLE = """\
---
Title: "Données: été"
MEASUREMENTS:
\t- Observable: 'A_e'   # mesuré
\t  label: sld
\t  value: 0.1516(21)
\t- observable: A_mu
\t  value: "−0.142"
\t  error: [0.009, 1.2e-2]
\t- observable: mW
\t  value: 80369.2 +20 -10 MeV
"""


def assert_is_the_sample(data):
    assert data.names == ("A_e.sld", "A_mu", "mW")
    numbers = [(each.value, each.error_up, each.error_down) for each in data]
    expected = [(0.1516, 0.0021, 0.0021), (-0.142, 0.015, 0.015), (80.3692, 0.02, 0.01)]
    np.testing.assert_allclose(numbers, expected, rtol=1e-14)
    np.testing.assert_array_equal(data.correlation, [[1, 0.038, -0.2], [0.038, 1, 0], [-0.2, 0, 1]])


@pytest.mark.parametrize(
    "content",
    [
        YAML,
        YAML.replace("\n", "\r\n").encode("utf-8-sig"),
        YAML.replace("\n", "\r"),
        YAML.replace(" ", "\u00a0"),
        BLOCK_STYLE + FULL,
        ROWS + "correlation: [[1], [0.038, 1], [-0.2, 0, 1]]",
        ROWS + "correlation: [[1, 0.038, -0.2], [1, 0], [1]]",
        ROWS + "correlation: [[0.038], [−0.2, 0]]",
        ROWS + "correlation: [[0.038, -0.2], [0]]",
        ROWS + "correlation: [[1, ~, ~], [0.038, 1, ~], [-0.2, 0, 1]]",
        ROWS + "correlation: |\n  1\n  0.038 1\n  -0.2\t0 1\n",
    ],
    ids=itertools.count(),
)
def test_yaml_as_people_save_it(read, content):
    assert_is_the_sample(read(content))


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace(",", "\t"),
        CSV.replace(",", ", "),
        "sep=;\n" + re.sub(r"(?<=\d)\.", ",", CSV.replace(",", ";")),
        re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CSV),
        "Table 1: résumé,,,\n,,,\n" + CSV.replace("\n", "\n\n,,,,\n") + "# the end",
        CSV.replace("\n", ",,\n"),
        "Table 1: value, error, observable\nTable 2,observable,value\n" + CSV,
        "# " + CSV,
        f"```csv\n{CSV}```\n",
        "# observable,value\n" + CSV + "#mt,,172.6,0.3",
        CSV.replace("observable,", "Observable,").replace("error_up", "ERROR UP"),
        "\n".join(",".join(reversed(line.split(","))) for line in CSV.splitlines()),
        CSV.replace("1,0.038,-0.2", "1,,").replace("0.038,1,0", "0.038,1,"),
    ],
    ids=itertools.count(),
)
def test_csv_as_spreadsheets_save_it(read, content):
    assert_is_the_sample(read(content, "Table 1.CSV"))


def test_text_stays_as_it_is_written(read):
    (found,) = read(
        "reference: 1401.2440\nmeasurements: [{observable: mt, label: no, value: 1(2)}]"
    )
    assert (found.reference, found.label) == ("1401.2440", "no")


def test_a_note_may_have_several_lines_and_a_label_a_hash(read):
    data = read(
        'label,observable,value,error,reference\n"#1",mW,80.4,0.1,"one, and\n# two"\n'
        "# a remark\n##2,mW,80.5,0.1\n3,mW,80.3,0.1",
        "table.csv",
    )
    assert [(each.name, each.reference) for each in data] == [
        ("mW.#1", "one, and # two"),
        ("mW.3", ""),
    ]
    assert data.find("mW.3").location.line == 6


def test_a_byte_that_is_not_utf8_is_refused_even_in_a_comment(read):
    with pytest.raises(InputError, match=r"yaml:9: the file is not UTF-8 .*0xe9"):
        read((YAML + "# mesuré\n").encode("cp1252"))


def test_many_rows_with_a_few_correlations_are_written_in_blocks(read):
    rows = "".join(f"  - {{observable: mt, label: r{k}, value: 172.5(3)}}\n" for k in range(400))
    data = read(ROWS + rows + "blocks: [{names: [mW, mt.r7], correlation: [[0.25]]}]")
    assert data.correlated_pairs == {("mW", "mt.r7"): 0.25}
    assert read(data_text(data)) == data


def test_a_long_reference_and_a_large_matrix_are_written_once(read):
    rows = [Measurement("mW", 80.0, 1.0, 1.0, f"r{k}", reference="x" * 999) for k in range(40)]
    rows.append(Measurement("mt", 172.0, 1.0, 1.0))
    data = Data.from_matrix(rows, np.full((41, 41), 0.125))
    text = data_text(data)
    assert (text.count("x" * 999), text.count("0.125")) == (1, 41 * 40 / 2)
    assert [each.reference for each in read(text)] == [each.reference for each in data]
    assert read(text).correlated_pairs == data.correlated_pairs


def test_an_edited_file_is_not_overwritten(read, tmp_path):
    with pytest.raises(InputError, match="edited"):
        write_data(read(YAML), tmp_path / "my data.yaml")
    assert (tmp_path / "my data.yaml").read_text() == YAML


def test_shared_errors_add_to_the_covariance(read):
    data = read(
        "observable,label,value,error,shared_errors.pdf,Shared Errors.Scale\n"
        "mW,a,80,0.3,0.4,\nmW,b,50,1,-2,4%\nmW,c,80,1,,\n",
        "shared.csv",
    )
    errors = np.array([each.error for each in data])
    covariance = data.correlation * np.outer(errors, errors)
    np.testing.assert_allclose(covariance, [[0.25, -0.8, 0], [-0.8, 9, 0], [0, 0, 1]])


def test_written_data_read_back_the_same(read, tmp_path):
    extra = "  - {observable: mt, value: 1 ± 0.1 ± 2 (flat), reference: 'a: #1, é', contains: x}\n"
    for data in (read(YAML), read(ROWS + extra)):
        write_data(data, tmp_path / "copy" / "my data.yaml")
        assert read_data(tmp_path / "copy" / "my data.yaml") == data
    assert data.find("mt").total_error == math.hypot(0.1, 2 / math.sqrt(3))


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("error: 0.015", "error: 0", 3, "A_mu has an error of 0"),
        ("error: 0.015", "error: -0.015", 3, "negative"),
        ("error: 0.015", "error: .nan", 3, "not an error"),
        ("error_up: 0.02", "error_up: -0.02", 4, "mW has an error of -0.02"),
        ("error: 0.015", "error: 0,015", 3, "decimal point"),
        ("error: 0.015", "error: [0,3, 0,5]", 3, "0,3 among its errors; use a decimal point"),
        ("0.015", r'0.015, reference: "\textit{Nature}"', 3, "control character.*single quotes"),
        ("0.015", r'0.015, reference: "\mu"', 3, "single quotes"),
        ("0.015", "0.015, note: a\x1b", 3, "control character"),
        ("measurements:", "```yaml\nmeasurements:", 1, "remove the lines of ```"),
        ("A_mu", "A_e.SLD", 3, "another spelling of A_e.sld"),
        ("error: 0.015", "eror: 0.015", 3, "unknown key 'eror'; did you mean 'error'"),
        ("error: 0.015", "error: 0.015, error: 1", 3, "duplicate key 'error'"),
        ("error: 0.015", "error: 0.015, Error: 1", 3, "duplicate key 'Error'"),
        (", error: 0.015", "", 3, "A_mu has no error"),
        ("-0.142", "-0.142 ± 0.01", 3, "both in the value and as error"),
        (", error_down: 0.01", "", 4, "needs both"),
        ("value: -0.142, ", "", 3, "'value' is missing"),
        ("0.015", "0.015, error_on_error: 0.2", 3, "correlated block"),
        ("A_mu", "mW", 4, "two measurements are called mW"),
        ("correlation:", "correlations:", 5, "did you mean 'correlation'"),
        ("[0.038, 1, 0]", "[0.083, 1, 0]", 7, r"not symmetric: \(A_e.sld, A_mu\)"),
        ("  - [-0.2, 0, 1]\n", "", 5, "wrong size"),
        ("[0.038, 1, 0]", "[0.038, 1]", 5, "wrong size"),
        ("0.038", "0.999", 5, "not positive definite"),
        ("0.038", "3.8", 6, "not percentages"),
        ("[1, 0.038", "[0.04, 0.038", 6, "must be 1"),
        ("0.015}", "0.015", 4, "not valid YAML"),
        ("correlation:", "---\ncorrelation:", 6, "second document"),
    ],
)
def test_a_mistake_in_yaml_is_named_with_its_line(read, old, new, line, cause):
    with pytest.raises(InputError, match=rf"my data.yaml:{line}: .*{cause}"):
        read(YAML.replace(old, new))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("observable,value,error\nmW,80,37,0,02", "2: .*semicolons"),
        ("observable;value;error\nmW;80,37;0.02", "2: .*one decimal mark"),
        ('observable,value,error\nmW,"80,369",13', "2: .*decimals or thousands"),
        ("observable,value,error\nmu_ggF_ZZ,(0.25),1", "2: .*negative"),
        ("observable,value,eror\nmW,80,1", "1: unknown column 'eror'; did you mean 'error'"),
        ("observable,value,error,Error\nmW,80,1,2", "1: duplicate column"),
        ('observable,value,error\n"mW,80,1\nmt,170,1', "2: a quote runs on"),
        ("observable,value,error,mW\n,GeV,GeV,\nmW,80,1,1", "2: this row names no observable"),
        ("observable,value,error,reference,note\nmt,172,6,0,6", "2: 6,0 may be one number"),
        ("observable,value,error,note\nmt,172.6,1,2", "2: 1,2 may be one number"),
        ("observable,value,error,sqrt_s\nmu_ggF_ZZ,1,0,2", "2: 0,2 may be one number"),
        ("label,observable,value,error\n#1,mW,80.4,0.1\nb,mW,80.3,0.1", "2: '#1' may be .*label"),
        ("observable,value,error\n#REF!,80.4,0.1,1", "2: '1' stands in a column"),
        ("A_e,0.15,0.01\nobservable,value,error\nmW,80.4,0.1", "1: .*above the header"),
        ("x\nmt;172,6(3)\nobservable;value\nmW;80,4(1)", "2: .*above the header"),
        ("sqrt_s,8\nobservable,value,error\nmu_ggF_ZZ,1.1,0.1", "1: sqrt_s above the header"),
        ('observable,value,error,note\nmW,80.4,0.1,"a\nmt,170.1,1,"b"', "2: a quote runs on"),
        ("observable;value;error\nmW;80.360,2;9,9", "2: .*mark between thousands"),
        ("mW,80,1", "1: no row names the columns"),
        ("observable,value,error\n", "1: there are no measurements"),
        ("observable,value,error\nmW,80,1".encode("utf-16"), "1: the file is not UTF-8"),
        ("observable,value\nmW,80 ± 1".encode("cp1252"), "2: .*not UTF-8"),
    ],
    ids=itertools.count(),
)
def test_a_mistake_in_a_table_is_named_with_its_line(read, content, cause):
    with pytest.raises(InputError, match=f"table.csv:{cause}"):
        read(content, "table.csv")


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
PAST_A_LIMIT = {
    "size.yaml": ("#" * 2_000_001, "limit of 2 MB"),
    "aliases.yaml": (ALIASES, "limit of 1000 YAML aliases"),
    "depth.yaml": ("[" * 50, "limit of 20"),
    "rows.yaml": ("measurements: [" + "1," * 5001 + "]", "limit of 5000"),
    "matrix.yaml": (ROWS + "correlation: [[" + "1," * 301 + "]]", "limit of 300"),
    "lines.csv": ("observable,value" + "\n" * 25_001, "limit of 25000"),
    "columns.csv": ("observable,value" + "," * 1000, "limit of 1000"),
    "contains.yaml": (ROWS + "contains: [" + "a, " * 101 + "]", "limit of 100"),
    "rows.csv": ("observable,value\n" + "mW,1\n" * 5001, "limit of 5000"),
    "matrix.csv": ("observable," + ",".join(map(str, range(301))), "limit of 300"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_limits(read, name):
    content, cause = PAST_A_LIMIT[name]
    with pytest.raises(InputError, match=cause):
        read(content, name)
