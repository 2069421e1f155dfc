"""Evidences, their cross-checks, and the decisions that rest on them."""
