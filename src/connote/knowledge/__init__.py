"""Commonsense inferences: relations, candidates, filters and wording for people."""
