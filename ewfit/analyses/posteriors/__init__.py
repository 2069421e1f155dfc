"""The curves, bands and regions that figures draw from a fit."""
