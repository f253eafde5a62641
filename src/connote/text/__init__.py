"""Text handling that every verb shares."""
