"""Defaults and limits that the library and the command line share. This imports nothing."""

INFERENCES = 5
MOST_INFERENCES = 25
SENTENCES = 3
MOST_SENTENCES = 20
SEED = 0
PORT = 8000
QUEUE = 64
BODY_MEGABYTES = 20
# The first of each is the default.
DECODINGS = ("select", "plain")
FILTERS = ("similarity", "nli", "random")
LENGTHS = ("auto", "short", "long")
STYLES = ("sentence", "any")
