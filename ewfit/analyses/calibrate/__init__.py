"""The error rates of a decision between two models."""
