"""Where the expansion in 1/Lambda^2 and in loops can be trusted."""

import math

# In GeV. At this mass (mZ/M)^2, which is neglected, is a tenth, and the top quark is nearly as heavy.
LIGHTEST = 300.0
STRONGEST = 4 * math.pi
TOO_LIGHT = f"the expansion fails below {LIGHTEST:g} GeV"
TOO_STRONG = "the expansion fails past a coupling of 4 pi"
