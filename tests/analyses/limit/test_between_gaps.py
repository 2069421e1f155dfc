def test_a_stretch_that_is_excluded_between_gaps_is_not_called_no_limit(run_cli):
    """A mixing of 0.05 is excluded below the Z, and no formula holds from there to 300 GeV."""
    flags = ["--against=epsilon=0.05", "--set=parameters.M=flat(10, 1000)", "--method=profile"]
    outcome = run_cli("limit", "dark_photon", "M", *flags, "--csv")
    assert "300 to 1000 is allowed" in outcome.stdout
    assert "no limit" not in outcome.stdout
