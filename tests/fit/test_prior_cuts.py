from pathlib import Path

import pytest

from ewfit.fit.prior_cuts import prior_cuts
from ewfit.inputs.plugins.sources import ModelSource, model_source


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("def allowed(p, sm):\n    'Old words.'\n    return p.x<sm.mH", ": p.x < sm.mH."),
        ("def allowed(p, sm):\n    'Stable.'\n    y = 1\n    return p.x < y", ": Stable."),
        ("from elsewhere import allowed", ": see its allowed(p, sm)."),
    ],
)
def test_a_plugins_cut_is_stated_without_running_it(code, rule):
    (sentence,) = prior_cuts([ModelSource("a.py", f"raise SystemExit\n{code}")])
    assert "a.py" in sentence and sentence.endswith(rule)


def test_only_a_model_with_a_cut_states_one():
    local = ModelSource("a.py", "def shifts(p, sm):\n    allowed = 1")
    shipped = [model_source(name, Path()) for name in ("sm", "oblique", "kappa")]
    (sentence,) = prior_cuts([local, *shipped])
    assert "kappa" in sentence and "BR_inv + BR_und" in sentence
