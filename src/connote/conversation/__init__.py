"""Turns, conversations and their readers."""
