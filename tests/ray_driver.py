"""A scripted verb on a local Ray cluster of two actors, one of which is killed at row 200."""

import os
import signal
import sys
import time
from argparse import Namespace
from pathlib import Path

import psutil

from connote.batch import ray_job
from connote.batch.answers import Verb
from connote.cli import batch
from connote.runtime import engine


def load(options):
    folder, pid = options.output.parent, os.getpid()
    with (folder / "loads").open("a") as file:
        file.write(f"{pid}\n")

    def run(numbers):
        # Neither actor can do the whole job before the other has started.
        while len((folder / "loads").read_text().split()) < 2:
            time.sleep(0.05)
        if 200 in numbers and not (folder / "killed").exists():
            (folder / "killed").write_text(str(pid))
            os.kill(pid, signal.SIGKILL)
        return [{"square": number**2, "pid": pid, "cores": engine.cores()} for number in numbers]

    return Verb(lambda row: row["id"], run)


def watched(job, folder):
    """Notes the cluster's processes and sockets while it is at work."""

    def spread(chunks):
        for answered in job(chunks):
            for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
                try:
                    command, sockets = process.cmdline(), process.net_connections()
                except psutil.NoSuchProcess:
                    continue
                with (folder / "processes").open("a") as file:
                    file.write(f"{process.pid} {' '.join(command)!r}\n")
                with (folder / "addresses").open("a") as file:
                    file.writelines(f"{end.ip}\n" for one in sockets for end in one[3:5] if end)
            yield answered

    return spread


if __name__ == "__main__":
    source, output = map(Path, sys.argv[1:])
    options = Namespace(input=source, output=output, overwrite=False, ray="local", actors=2)
    ray_job._ROUND_CHUNKS_AN_ACTOR = 4
    batch.run(Verb(None, None), options, watched(batch.on_ray(load, options), output.parent))
