import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pytest

from ewfit.errors import InputError
from ewfit.serialise import restored_fields, stored_fields


@dataclass(frozen=True)
class Options:
    scheme: Literal["old", "new"] = "old"


@dataclass(frozen=True)
class Grown:
    name: str
    options: Options = Options()
    window: tuple[float, float] | None = None
    values: Mapping[str, float] = field(default_factory=dict)


def test_any_plain_field_comes_back_from_strict_json():
    value = Grown("a", Options("new"), (0.1, math.inf), {"x": 1 / 3})
    stored = json.loads(json.dumps(stored_fields(value), allow_nan=False))
    assert Grown(**restored_fields(Grown, stored)) == value


def test_what_an_older_file_lacks_takes_its_default():
    assert Grown(**restored_fields(Grown, {"name": "a", "options": {}})) == Grown("a")


@pytest.mark.parametrize("later", [{"order": 3}, {"options": {"order": 3}}])
def test_a_setting_of_a_later_version_is_not_ignored(later):
    with pytest.raises(InputError, match="'order'; upgrade ewfit"):
        restored_fields(Grown, {"name": "a"} | later)
