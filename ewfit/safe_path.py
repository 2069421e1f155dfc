"""Importing this keeps ``python -m ewfit`` from importing files of the working folder.

Python puts that folder first on its path, so a ``random.py`` there would run. The package imports
this before anything else, and it uses only modules that Python has loaded already.
"""

import os
import sys

# While Python looks for the module to run, the first argument is "-m", and in the original
# arguments the module's name stands in that place.
if sys.argv[:1] == ["-m"] and not sys.flags.safe_path:
    is_ewfit = sys.orig_argv[-len(sys.argv)] in ("ewfit", "-mewfit")
    is_own_source = sys.path[0] == os.path.dirname(os.path.dirname(__file__))  # noqa: PTH120
    if is_ewfit and not is_own_source:
        del sys.path[0]
