"""Each measurement against the fit without it."""
