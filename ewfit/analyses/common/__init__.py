"""The steps that several analyses share."""
