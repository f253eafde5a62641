"""Put `connote serve` under load on loopback, and exit 1 if it breaks a promise.

python benchmarks/load.py                 # models that only sleep, so nothing is downloaded
python benchmarks/load.py --real [--model fast]

Options that this script does not know go to `connote serve`.
"""

import argparse
import asyncio
import itertools
import multiprocessing
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import httpx2
import psutil

import connote

EXAMPLES = Path(connote.__file__).parent / "server/static/examples"
CHAT, MEETING = (
    (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8")
    for name in ("moving-day", "street-festival")
)
RELATIONS = "xIntent xNeed xWant xEffect xReact xAttr xReason HinderedBy".split()
THINGS = "dog cat boat book train garden river window station kitchen child".split()
# What each client does, in turn.
KINDS = ("summarize", "infer", "explain") * 5 + ("long, then leaves",)
MOST_HEALTH_SECONDS, MOST_GROWTH = 0.1, 1.05


def serve_sleeping_models(arguments):
    """The real server and library, over an engine that sleeps and echoes."""
    import numpy as np
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

    from connote.cli.main import main
    from connote.knowledge.judge import Judge
    from connote.runtime import cache, engine

    folder = Path(os.environ["CONNOTE_HOME"])
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(), decoders.ByteLevel()
    special = {"special_tokens": ["</s>", "<I>", "</I>"], "show_progress": False}
    trainer = trainers.BpeTrainer(initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), **special)
    tokenizer.train_from_iterator([CHAT, MEETING], trainer)
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", 0)])
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / cache.BASE_CONFIG_FILE).write_text('{"model_type": "t5"}')

    def generate(model, inputs, decoding, prefix=()):
        engine.before_batch.get()()
        task = model.source.manifest.task
        time.sleep(len(inputs) * {"summary": 0.2, "knowledge": 0.1}.get(task, 0.005))
        echoes = [model.vocabulary.decode(ids[:40]) for ids in inputs]
        if task == "generator":
            echoes = [" and ".join(re.findall("|".join(THINGS), echo)) for echo in echoes]
        return [[engine.Hypothesis(echo, -0.5)] for echo in echoes]

    cache.prepare = lambda source: folder
    engine.Seq2Seq.generate = generate
    engine.Encoder.mean_vectors = lambda model, inputs: np.ones((len(inputs), 4), np.float32)
    Judge.tasks = lambda _, pairs: np.eye(4)[[int("boxes" in text) for _, text in pairs]]
    sys.exit(main(arguments))


def request(kind, number):
    """A route, a body, and a check of what the library made of this very body."""
    if kind == "infer":
        relation = RELATIONS[number % len(RELATIONS)]
        body = {"head": f"Maya found {number} coins", "relation": relation}
        return kind, body, lambda got: {one["relation"] for one in got["inferences"]} <= {relation}
    if kind == "explain":
        from connote.concepts.pair import Pair

        pair = [THINGS[(number + step) % len(THINGS)] for step in (0, 3)]
        uses = Pair.of(*pair).is_in
        return kind, {"concepts": pair}, lambda got: all(uses(s["text"]) for s in got["sentences"])
    promise = f"I'll bring {number} boxes."
    dialogue = f"Tom: {promise}\n{CHAT if kind == 'summarize' else MEETING * 40}"
    return "summarize", {"dialogue": dialogue}, lambda got: got["follow_ups"][0]["text"] == promise


async def ask(http, kind, number, patience):
    route, body, is_own = request(kind, number)
    try:
        response = await http.post(f"/api/{route}", json=body | {"id": number}, timeout=patience)
    except httpx2.TransportError as error:
        return "left" if "leaves" in kind and isinstance(error, httpx2.ReadTimeout) else "WRONG"
    if response.status_code == 503 and "try again" in response.json()["error"]:
        return "refused"
    is_right = response.is_success and response.json()["id"] == number and is_own(response.json())
    return "answered" if is_right else "WRONG"


async def load(url, clients, seconds):
    outcomes, waits, numbers = Counter(), defaultdict(list), itertools.count()
    end = time.monotonic() + seconds

    async def client(http, kind):
        while (started := time.monotonic()) < end:
            outcome = await ask(http, kind, next(numbers), 10 if "leaves" in kind else 600)
            outcomes[kind, outcome] += 1
            waits[kind, outcome].append(time.monotonic() - started)
            await asyncio.sleep(1 if outcome == "refused" else 0)

    limits = httpx2.Limits(max_connections=None, keepalive_expiry=2)
    async with httpx2.AsyncClient(base_url=url, limits=limits, trust_env=False) as http:
        kinds = itertools.islice(itertools.cycle(KINDS), clients)
        await asyncio.gather(*(client(http, kind) for kind in kinds))
    return outcomes, waits


def watch(url, pid, seconds):
    """In a process of its own, so that the clients' work is not counted as the server's."""
    waits, memory, end = [], [], time.monotonic() + seconds
    with httpx2.Client(base_url=url, trust_env=False, timeout=60) as http:
        while (started := time.monotonic()) < end:
            http.get("/api/health").raise_for_status()
            waits.append(time.monotonic() - started)
            memory.append(psutil.Process(pid).memory_info().rss / 1e6)
            time.sleep(0.1)
    return waits, memory


def jobs_left(url):
    for _ in range(60):
        if not (jobs := httpx2.get(f"{url}/api/health", trust_env=False).json()["jobs"]):
            break
        time.sleep(0.5)
    return jobs


def measure(url, pid, clients, seconds):
    asyncio.run(load(url, 6, 1))  # loads the models
    with multiprocessing.Pool(1) as pool:
        watching = pool.apply_async(watch, (url, pid, seconds))
        outcomes, waits = asyncio.run(load(url, clients, seconds))
        health, memory = watching.get()
    print("| Request | Outcome | Count | Median s | Longest s |\n|---|---|---|---|---|")
    for key, times in sorted(waits.items()):
        cells = (*key, len(times), f"{statistics.median(times):.2f}", f"{max(times):.2f}")
        print("|", " | ".join(map(str, cells)), "|")
    size = len(memory) // 4
    peaks = [max(memory[start : start + size]) for start in range(0, 4 * size, size)]
    print(f"Health, {len(health)} times: median {statistics.median(health) * 1000:.0f} ms,", end="")
    print(f" longest {max(health) * 1000:.0f} ms")
    print("Peak memory in each quarter:", ", ".join(f"{peak:.0f}" for peak in peaks), "MB")
    promises = {
        "each got its own answer or a refusal": all(key[1] != "WRONG" for key in outcomes),
        "short requests were answered": all(outcomes[kind, "answered"] for kind in KINDS[:3]),
        "health answered within 100 ms": max(health) <= MOST_HEALTH_SECONDS,
        "memory stayed flat": peaks[3] <= MOST_GROWTH * peaks[1],
        "no work was left": not jobs_left(url),
    }
    for promise, is_kept in promises.items():
        print("yes" if is_kept else "NO ", promise)
    return all(promises.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--real", action="store_true", help="use the real models")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    options, others = parser.parse_known_args()
    # A queue shorter than the clients, so that some are refused.
    serve = ["serve", "--port", "0", "--queue", "28", *others]
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, *(["-m", "connote"] if options.real else [__file__]), *serve]
        settings = {"CONNOTE_TOKEN": ""} | ({} if options.real else {"CONNOTE_HOME": home})
        server = subprocess.Popen(command, stderr=subprocess.PIPE, env=os.environ | settings)
        try:
            first_line = server.stderr.readline().decode()
            if not (url := re.search(r"http://\S+", first_line)):
                sys.exit(first_line)
            sys.exit(not measure(url[0], server.pid, options.clients, options.seconds))
        finally:
            server.terminate()
            sys.stderr.write(server.communicate()[1].decode())


if __name__ == "__main__":
    serve_sleeping_models(sys.argv[1:]) if sys.argv[1:2] == ["serve"] else main()
