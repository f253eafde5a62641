"""SICK: summaries of conversations with injected commonsense."""
