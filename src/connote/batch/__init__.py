"""A verb run over a JSON Lines file."""
