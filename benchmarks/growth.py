"""Time and peak memory of `connote summarize` on ever longer chats that end in a decision.

python benchmarks/growth.py [--turns 1000 2000 10000] [--model fast]

Options that this script does not know go to `connote summarize`. It needs Linux.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import time

_SPEAKERS = "Ana Ben Cem Dora".split()
_TOPICS = "garden budget website printer party roof van logo survey kitchen".split()
_REMARKS = "The {} is late|Who saw the {}?|I like the new {}|The {} costs more|Ask about the {}"
_ENDING = [
    "Ana: So where do we hold the retreat?",
    "Ben: I vote for Lisbon.",
    "Ana: Decided: the retreat is in Lisbon.",
    "Cem: Great, thanks all!",
]


def chat(turns):
    draw, lines = random.Random(0), []
    while len(lines) < turns:
        topic = draw.choice(_TOPICS)
        for _ in range(draw.randint(20, 60)):
            remark = draw.choice(_REMARKS.split("|")).format(f"{topic} {draw.randint(1, 999)}")
            lines.append(f"{draw.choice(_SPEAKERS)}: {remark}")
    return "\n".join(lines[: turns - len(_ENDING)] + _ENDING)


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--turns", type=int, nargs="+", default=[1000, 2000, 10_000])
    options, others = parser.parse_known_args()
    command = [sys.executable, "-m", "connote", "summarize", "-", "--json", *others]
    print("| Turns | Seconds | Peak MB | The decision is in the summary |\n|---|---|---|---|")
    for turns in sorted(options.turns):
        started = time.perf_counter()
        done = subprocess.run(
            command, input=chat(turns), text=True, capture_output=True, check=True
        )
        seconds = time.perf_counter() - started
        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
        is_told = "yes" if "Lisbon" in json.loads(done.stdout)["summary"] else "no"
        print(f"| {turns:,} | {seconds:.0f} | {megabytes:.0f} | {is_told} |", flush=True)


if __name__ == "__main__":
    main()
