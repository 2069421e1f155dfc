"""Where the expansion in 1/Lambda^2 and in loops can be trusted."""

import math

# In GeV. At this mass the neglected (mZ/M)^2 is a tenth, and (mt/M)^2 a third.
LIGHTEST = 300.0
STRONGEST = 4 * math.pi
TOO_LIGHT = f"the expansion fails below {LIGHTEST:g} GeV"
TOO_STRONG = "the expansion fails past a coupling of 4 pi"
