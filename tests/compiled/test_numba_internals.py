"""Each use of Numba's private API: the cache, the two rewrites, and a release that breaks them."""

import errno
import logging
import math
import shutil
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
import pytest

from ewfit.compiled import cache, numba_internals
from ewfit.compiled.compiler import compile_kernel, compile_stage
from ewfit.compiled.pipeline import Pipeline, Stage, copy_lanes
from ewfit.compiled.records import Rows, user_stage
from ewfit.compiled.user_code import NotCompilable
from ewfit.errors import InputError


class Point(NamedTuple):
    x: float


class Values(NamedTuple):
    power: float = 0.0
    product: float = 0.0
    rounded: float = 0.0
    omitted: float = 7.0


def compiled_values(function, x):
    pipeline = Pipeline([user_stage(function, (Rows(Point, 2),), Rows(Values, 3))], 7)
    return pipeline.evaluate([2], np.array([x], float), range(3, 7)).T


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "digest")
    return tmp_path / "digest"


def is_loaded_from_cache():
    kernel, target = compile_kernel(copy_lanes), np.zeros(2)
    kernel(np.array([3.0, 4.0]), target, 2)
    assert target.tolist() == [3, 4]
    return bool(kernel.stats.cache_hits)


def test_a_damaged_entry_is_compiled_again(folder):
    assert [is_loaded_from_cache(), is_loaded_from_cache()] == [False, True]
    (entry,) = folder.glob("*/*")
    whole, half = entry.read_bytes(), entry.stat().st_size // 2
    for damaged in (b"", whole[:half], whole[:half] + bytes(64) + whole[half + 64 :]):
        entry.write_bytes(damaged)
        assert [is_loaded_from_cache(), is_loaded_from_cache()] == [False, True]


def test_each_cpu_and_numba_has_its_own_folder(folder, monkeypatch):
    is_loaded_from_cache()
    monkeypatch.setattr(numba, "__version__", "9.9")
    assert not is_loaded_from_cache()
    codegen = type(numba.njit(abs_value).targetctx.codegen())
    monkeypatch.setattr(codegen, "magic_tuple", lambda _: ("x86_64", "other", "+sse2"))
    assert not is_loaded_from_cache()
    assert len(list(folder.iterdir())) == 3


def abs_value(x):
    return abs(x)


def test_a_full_disk_is_named_and_costs_only_time(folder, monkeypatch, caplog):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with caplog.at_level(logging.INFO):
        assert not is_loaded_from_cache()
    assert f"cannot be kept in {folder.parent} (No space left on device)" in caplog.text


def test_a_stage_is_cached(folder):
    def fill(table, n, _, reals):
        for lane in range(n):
            table[2, lane] = reals[0, 0]

    for hits in (0, 1):
        code = compile_stage(fill, copy_lanes, "a test")
        assert code.cache_hits == hits
        pipeline = Pipeline([Stage(code, reals=np.array([[5.0]]))], 4)
        assert pipeline.evaluate([3], np.zeros((1, 2)), [2]).tolist() == [[5, 5]]


def test_the_digest_covers_every_folder_but_not_the_place(tmp_path):
    def digest():
        return namespace["source_digest"].__wrapped__()

    namespace = {"__file__": cache.__file__}
    exec(Path(cache.__file__).read_text(), namespace)  # a copy, whose digest is not remembered
    original = namespace["source_digest"]()
    package = shutil.copytree(cache.PACKAGE, tmp_path / "ewfit")
    namespace["PACKAGE"] = package
    assert digest() == original
    (package / "new_folder").mkdir()
    (package / "new_folder" / "new.py").write_text("x = 1")
    assert digest() != original


LAMBDA, HUGE = 1000, 10**19


def factorial(n):
    product = 1
    for k in range(2, n + 1):
        product *= k
    return product


def with_integers(p):
    n = int(p.x)
    return Values(
        power=LAMBDA**-2 + pow(LAMBDA, -1) + n**-3 + LAMBDA**8 / HUGE,
        product=factorial(n) + (1 << 2 * n),
        rounded=math.floor(p.x**15),
    )


def test_integers_are_pythons_and_omitted_fields_have_their_defaults():
    x = [2.5, 7.0, 19.5, 25.0, 40.0]  # 19.5^15, 25! and 2^80 are the first beyond 64 bits
    expected = [[float(field) for field in with_integers(Point(each))] for each in x]
    np.testing.assert_allclose(compiled_values(with_integers, x), expected, rtol=1e-14)


def test_a_release_that_skips_the_rewrite_compiles_no_users_code(monkeypatch):
    monkeypatch.setattr(numba_internals.PythonIntegers, "match", lambda *_: False)
    with pytest.raises(NotCompilable, match="would not give it Python's integers"):
        compiled_values(lambda p: Values(power=LAMBDA**-2), [1])


def test_a_release_that_moves_a_part_gets_a_message(folder, monkeypatch):
    monkeypatch.delattr(numba_internals.CompileResult, "_reduce")
    with pytest.raises(InputError, match=r"does not work with Numba .*pip install 'numba=="):
        is_loaded_from_cache()


def test_no_other_module_uses_the_private_api():
    users = [
        path.name for path in cache.PACKAGE.rglob("*.py") if b"numba.core" in path.read_bytes()
    ]
    assert sorted(users) == ["inner_functions.py", "numba_internals.py"]
