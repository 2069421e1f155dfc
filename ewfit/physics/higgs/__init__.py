"""Higgs boson decays, production and signal strengths."""
