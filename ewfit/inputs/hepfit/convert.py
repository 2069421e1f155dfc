"""Where `read_hepfit` was."""

from ewfit.inputs.config.hepfit_setup import read_hepfit as read_hepfit
