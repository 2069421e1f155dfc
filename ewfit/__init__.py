"""Bayesian global fit of electroweak precision data.

``__init__.pyi`` lists the public names. Each is imported on first use, which keeps start-up quick.
"""

import ewfit.safe_path as _safe_path  # noqa: F401

# isort: split
from typing import Any

import lazy_loader

from ewfit.display import Displayed, Medium
from ewfit.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _render(value: Any, medium: Medium) -> str:
    from ewfit.report.display import render

    return render(value, medium)


Displayed.render = _render
