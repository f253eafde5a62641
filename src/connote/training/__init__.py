"""One loop and one objective per method. Only this package imports torch."""
