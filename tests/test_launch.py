import json
import os
import socket
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from connote.training.train import train

# Each differs, so that a batch that is left out or taken twice changes the weights.
ROWS = [
    {
        "dialogue": f"Ana: I lost {n} keys at the station.\nBen: I will bring {n + 1} tonight!",
        "summary": "Ben will help Ana" + f" {n}" * (n % 3 + 1),
        "inferences": [],
        "target_commonsense": [f"Ben wants {n} dogs."],
    }
    for n in range(16)
]


def outcome(folder):
    tensors = load_file(folder / "training/checkpoint.safetensors")
    weights = {name: tensors[name] for name in tensors if name.startswith("weights/")}
    log = map(json.loads, (folder / "training/log.jsonl").read_text().splitlines())
    return weights, [line["loss"] for line in log]


def test_two_processes_train_sick_plus_plus_as_one_does_with_twice_the_batches(
    recipe, jsonl, tmp_path
):
    def with_batches(count):
        path = recipe("summary", "bart", f"steps = 4\ndropout = false\naccumulate = {count}")
        jsonl("summary.jsonl", ROWS)
        return path

    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu"]
    launch += ["--num_processes", "2", "--main_process_port", "0"]
    loopback = socket.if_indextoname(1)
    ended = subprocess.run(
        [*launch, "-m", "connote", "train", with_batches(2), "-o", tmp_path / "two"],
        env=os.environ | {"HF_HOME": str(tmp_path), "GLOO_SOCKET_IFNAME": loopback},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert ended.returncode == 0, ended.stderr
    assert ended.stderr.count("Wrote") == 1 and (tmp_path / "two/manifest.json").is_file()

    train(with_batches(4), tmp_path / "one")
    (weights, losses), (expected, expected_losses) = (outcome(tmp_path / n) for n in ("two", "one"))
    second_decoder = [name for name in weights if "commonsense_model" in name and "lora_B" in name]
    assert second_decoder and all(weights[name].any() for name in second_decoder)
    torch.testing.assert_close(weights, expected, rtol=0, atol=2e-4)
    assert losses == pytest.approx(expected_losses, abs=1e-3)
