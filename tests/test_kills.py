"""Random kills seldom land in a run's first or last moments, so this kills it at each in turn."""

import json
import subprocess
import sys

KILL_AT_EVERY_LINE = """
import os, signal, sys
from itertools import count
from pathlib import Path
from connote.batch import journal, outputs
from connote.batch.answers import Verb
from connote.batch.runner import run_batch

def run(output):
    verb = Verb(lambda row: row["id"], lambda numbers: [{"square": n**2} for n in numbers])
    run_batch(verb, source, output, {}, False, lambda *_: None)

def trace(frame, event, _):
    if frame.f_code.co_filename in (journal.__file__, outputs.__file__):
        if event == "line" and next(lines) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

source = Path(sys.argv[1])
for fatal in count():
    output, lines = source.with_name(f"out-{fatal}.jsonl"), count()
    if not os.fork():
        sys.settrace(trace)
        run(output)
        os._exit(0)
    if not os.WIFSIGNALED(os.wait()[1]):
        break
    run(output)
"""


def test_a_kill_at_any_line_of_the_journal_loses_and_repeats_nothing(jsonl, tmp_path):
    source = jsonl("in.jsonl", [{"id": n} for n in range(70)])
    subprocess.run([sys.executable, "-c", KILL_AT_EVERY_LINE, source], check=True)
    outputs = [path.read_text() for path in tmp_path.glob("out-*.jsonl")]
    assert len(outputs) > 80 and len(set(outputs)) == 1
    rows = map(json.loads, outputs[0].splitlines())
    assert [(row["id"], row["square"]) for row in rows] == [(n, n**2) for n in range(70)]
