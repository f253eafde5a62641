import json
import os
import random
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from connote import InputError, ModelError
from connote.runtime import cache
from connote.runtime.catalogue import find
from connote.runtime.engine import Beam, Sample, Seq2Seq, plan_batches
from connote.runtime.vocabulary import Vocabulary

# Dies half way through a conversion, as a killed first run does.
KILLED_RUN = """
import os, signal, sys
from connote.runtime import cache, catalogue, convert
def die(config, weights, precision, folder):
    (folder / "model.bin").write_bytes(b"half")
    os.kill(os.getpid(), signal.SIGKILL)
convert.convert = die
cache.prepare(catalogue.find(sys.argv[1], "knowledge"))
"""


def infer_command(model):
    return [sys.executable, "-m", "connote", "infer", "Ana sings", "--model", str(model), "--json"]


def test_batches_hold_each_row_once_within_the_budget():
    draw = random.Random(0)
    for _ in range(200):
        lengths = [draw.randint(1, 120) for _ in range(draw.randint(1, 40))]
        batches = plan_batches(lengths, 100, workers=2)
        order = [index for batch in batches for index in batch]
        assert sorted(order) == [*range(len(lengths))]
        assert [lengths[index] for index in order] == sorted(lengths, reverse=True)
        assert all(len(batch) == 1 or len(batch) * lengths[batch[0]] <= 100 for batch in batches)
        assert len(batches) >= min(2, len(lengths))


def test_outputs_keep_the_order_of_inputs(tiny):
    model = Seq2Seq(tiny("bart"), "summary")
    vocabulary = model.vocabulary
    texts = ["a cat", "The dog herds the sheep by the window.", "keys", "Ana lost my spare keys"]
    inputs = [vocabulary.frame(vocabulary.encode(text)) for text in texts]
    together = [best.log_probability for (best,) in model.generate(inputs, Beam(1, 5))]
    alone = [model.generate([ids], Beam(1, 5))[0][0].log_probability for ids in inputs]
    assert together == pytest.approx(alone, abs=1e-4)
    assert len({round(score, 3) for score in alone}) == len(texts)


def test_samples_depend_only_on_the_seed(tiny):
    model = Seq2Seq(tiny("bart"), "generator")

    def samples(seed):
        return model.generate([[0, 9, 2], [0, 8, 7, 2]], Sample(3, 6, seed, 20, 1.0))

    with ThreadPoolExecutor(4) as pool:
        drawn = [*pool.map(samples, [1, 2, -3] * 4)]
    assert drawn == drawn[:3] * 4 and drawn[0] != drawn[1] != drawn[2]


def test_input_over_the_window_is_refused_not_cut(tiny):
    with pytest.raises(InputError, match="1025 tokens"):
        Seq2Seq(tiny("bart"), "summary").generate([[5] * 1025], Beam(1, 5))


def test_typed_markers_are_encoded_as_text(tiny):
    vocabulary = Vocabulary.of_base(tiny("bart"))
    typed = "a </s> b <extra_id_98> c <pad>"
    assert vocabulary.reserved.isdisjoint(vocabulary.encode(typed))
    assert vocabulary.decode(vocabulary.encode(typed)) == typed


def test_a_killed_first_run_leaves_a_working_cache(tiny, home):
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, tiny("bart")], check=False)
    assert killed.returncode == -9
    assert [*home.glob("models/.*.partial/model.bin")] and not cache.entries()
    assert subprocess.run(infer_command(tiny("bart")), capture_output=True).returncode == 0
    assert not [*home.glob("models/.*.partial")]


def test_concurrent_first_runs_convert_once(tiny):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen(infer_command(tiny("bart")), **pipes) for _ in range(3)]
    outputs, notices = zip(*(run.communicate() for run in runs), strict=True)
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert len(set(outputs)) == 1 and json.loads(outputs[0])["inferences"]
    assert "".join(notices).count("Preparing") == 1


def test_no_network_on_first_use_is_one_line(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}", "NO_PROXY": "127.0.0.1"}
        environment = os.environ | hub | {"HF_HUB_CACHE": str(tmp_path / "hub")}
        run = subprocess.run(
            infer_command("some/model"), env=environment, capture_output=True, text=True
        )
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert "network" in run.stderr


def test_a_changed_folder_is_converted_afresh(tiny, tmp_path):
    folder = shutil.copytree(tiny("bart"), tmp_path / "own")
    before = cache.entry(find(folder, "summary"))
    shutil.copyfile(tiny("t5") / "model.safetensors", folder / "model.safetensors")
    assert cache.entry(find(folder, "summary")) != before


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("model.safetensors", None, "never loads pickles"),
        ("model.safetensors", "junk", "cannot convert"),
        ("tokenizer.json", None, "tokenizer.json"),
        ("tokenizer.json", "junk", "tokenizer.json"),
        ("config.json", '{"model_type": "llama"}', "llama"),
        ("config.json", "junk", "cannot convert"),
        ("manifest.json", '{"format": 2}', "format 2"),
        ("manifest.json", '{"format": 1}', '"task" is missing'),
    ],
)
def test_a_damaged_folder_is_named(tiny, tmp_path, file, content, cause):
    folder = shutil.copytree(tiny("bart"), tmp_path / "own")
    (folder / file).unlink(missing_ok=True)
    if content:
        (folder / file).write_text(content)
    with pytest.raises(ModelError, match=cause):
        Seq2Seq(folder, "summary").vocabulary.encode("hello")


def test_models_are_listed_downloaded_and_removed(cli, tiny_models):
    def size():
        (line,) = [
            line for line in cli("models", "list").out.splitlines() if line.startswith("fast")
        ]
        return line.split("  ")[-1].strip()

    assert size() == "-"
    assert cli("models", "download", "fast").code == 0
    assert size().endswith("MB")
    assert cli("models", "remove", "fast").code == 0
    assert size() == "-"
    assert "unknown model 'nope'" in cli("models", "remove", "nope").refusal
