"""Reads, checks and writes files of measurements."""
