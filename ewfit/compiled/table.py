"""The work table: a row for each quantity, a column (lane) for each point of a block.

Compiled loops run along rows, so they vectorise, and a config reaches them only as row numbers and
coefficients, so editing it compiles nothing.
"""

import numpy as np

from ewfit.arrays import Floats

BLOCK = 128
# One cache line longer than a block, so that the rows do not compete for the same cache sets.
STRIDE = BLOCK + 8

# Every table starts with these two rows. They are zeroed before the first stage runs, and stages
# add to them. Minus infinity in either rules the point out, whatever the other rows hold.
LOG_PRIOR = 0
LOG_LIKELIHOOD = 1
FIRST_FREE_ROW = 2

CACHE_LINE = 64


def new_table(rows: int) -> Floats:
    """A zeroed table whose rows start on cache lines."""
    memory = np.zeros(rows * STRIDE + CACHE_LINE)
    skip = -memory.ctypes.data % CACHE_LINE // memory.itemsize
    return memory[skip : skip + rows * STRIDE].reshape(rows, STRIDE)
