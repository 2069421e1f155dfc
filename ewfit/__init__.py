"""Bayesian global fit of electroweak precision data.

``__init__.pyi`` lists the public names. Each is imported on first use, which keeps start-up quick.
"""

import lazy_loader

from ewfit.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
