"""What a scenario's functions take and give, and loop functions to write them with."""
