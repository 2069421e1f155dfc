"""The SMEFT: from coefficients at a high scale, or a heavy field, to the shifts at mZ."""
