"""Scores of saved predictions, with intervals."""
