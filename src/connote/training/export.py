"""Writing a trained model as a folder that `--model` loads."""

import re
import shutil
from importlib.metadata import version
from typing import Any

from safetensors.torch import save_file

from connote.runtime.card import model_card
from connote.runtime.manifest import ADAPTER_FILE, MANIFEST_FILE, Manifest, write_manifest
from connote.storage import replacing, sha256
from connote.training.checkpoint import Progress, Tensors, trainable
from connote.training.objective import Objective

_PACKAGES = ("connote", "torch", "transformers", "peft", "accelerate")


def export(objective: Objective[Any], progress: Progress) -> None:
    job, recipe = objective.job, objective.job.recipe
    if adapter := _adapter_tensors(objective):
        save_file(adapter, job.output / ADAPTER_FILE)
    if not recipe.lora:
        objective.model.save_pretrained(job.output)
        shutil.copyfile(job.base_folder / "tokenizer.json", job.output / "tokenizer.json")
    manifest = Manifest(
        task=recipe.method.task,
        base=job.base,
        adapter=recipe.lora is not None,
        sha256={path.name: sha256(path) for path in sorted(job.output.glob("*.safetensors"))},
        experts=objective.experts,
        terms=recipe.terms,
        training={
            "steps": progress.step,
            "minutes": round(progress.seconds / 60, 1),
            "kept_step": progress.best_step,
            "validation_loss": round(progress.best_loss or 0, 4),
            "versions": {package: version(package) for package in _PACKAGES},
            **job.identity,
        },
    )
    (job.output / "README.md").write_text(model_card(manifest), encoding="utf-8")
    # The manifest comes last: a folder that has one is whole.
    with replacing(job.output / MANIFEST_FILE) as scratch:
        write_manifest(manifest, scratch)


def _adapter_tensors(objective: Objective[Any]) -> Tensors:
    """The LoRA factors, scaled so that merging is W + BA, and any head that the base lacks."""
    lora = objective.job.recipe.lora
    tensors = {}
    for name, tensor in trainable(objective).items():
        if lora and (match := re.fullmatch(r"model\.(.+)\.(lora_[AB])\.default\.weight", name)):
            scale = lora.alpha / lora.rank if match[2] == "lora_B" else 1
            tensors[f"{match[1]}.weight.{match[2]}"] = (tensor * scale).half()
        elif not name.startswith("model."):
            tensors[name] = tensor
    return tensors
