"""One model's posteriors and evidences for many sets of data at once."""
