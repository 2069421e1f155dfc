"""``python -m ewfit``."""

import sys

from ewfit.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
