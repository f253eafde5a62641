"""The torch model that is trained: a base, with or without a LoRA adapter."""

import copy
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file
from transformers.activations import NewGELUActivation

from connote.errors import InputError
from connote.training.checkpoint import Tensors
from connote.training.job import Job
from connote.training.recipe import Lora

_ENCODER_LAYER = re.compile(r"\bencoder\.(?:block|layers?)\.(\d+)\.")


def load_model(job: Job, model_class: Any) -> Any:
    lora = job.recipe.lora
    # Frozen weights are cast once here, not by autocast at every step.
    halved = lora and job.recipe.run.precision == "bfloat16"
    model = model_class.from_pretrained(
        job.base_folder,
        use_safetensors=True,
        dtype=torch.bfloat16 if halved else torch.float32,
        # On a processor, the fused kernel's backward pass is the slower one.
        attn_implementation=None if torch.cuda.is_available() else "eager",
    )
    if getattr(model, "pooler", None):
        model.pooler = None
    for module in list(model.modules()):
        if isinstance(getattr(module, "act", None), NewGELUActivation):
            module.act = torch.nn.GELU("tanh")  # the same function, in one operation
    if lora:
        _add_adapter(model, lora)
        if job.start_adapter:
            _load_adapter(model, lora, job.start_adapter, job.recipe.start_scale)
    return model


def with_own_decoder(model: Any) -> Any:
    """A twin that shares the encoder and all frozen weights, and trains a decoder of its own."""
    frozen = [parameter for parameter in model.parameters() if not parameter.requires_grad]
    shared = [*frozen, model.get_encoder(), *model.get_encoder().parameters()]
    return copy.deepcopy(model, {id(part): part for part in shared})


@contextmanager
def without_adapter(model: Any) -> Iterator[None]:
    layers = [module for module in model.modules() if isinstance(module, LoraLayer)]
    for layer in layers:
        layer.enable_adapters(False)
    try:
        yield
    finally:
        for layer in layers:
            layer.enable_adapters(True)


def adapter_tensors(model: Any, lora: Lora) -> Tensors:
    """The LoRA factors, scaled so that merging is W + BA."""
    return {
        name: (factor.detach().cpu() * scale).half()
        for name, factor, scale in _factors(model, lora)
    }


def _factors(model: Any, lora: Lora) -> Iterator[tuple[str, torch.Tensor, float]]:
    for name, parameter in model.named_parameters():
        if match := re.fullmatch(r"(.+)\.(lora_[AB])\.default\.weight", name):
            scale = lora.alpha / lora.rank if match[2] == "lora_B" else 1
            yield f"{match[1]}.weight.{match[2]}", parameter, scale


def _add_adapter(model: Any, lora: Lora) -> None:
    linear = [
        name
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear) and name != "lm_head"
        if not (layer := _ENCODER_LAYER.search(name)) or int(layer[1]) >= lora.frozen_layers
    ]
    config = LoraConfig(r=lora.rank, lora_alpha=lora.alpha, target_modules=linear)
    inject_adapter_in_model(config, model)
    for _, factor, _ in _factors(model, lora):
        factor.data = factor.data.float()
    for module in model.modules():
        if isinstance(module, LoraLayer):
            # Autocast would only cast the input back again.
            module.cast_input_dtype_enabled = False


def _load_adapter(model: Any, lora: Lora, path: Path, share: float) -> None:
    stored = {name: tensor for name, tensor in load_file(path).items() if ".lora_" in name}
    factors = list(_factors(model, lora))
    if {name: factor.shape for name, factor, _ in factors} != {
        name: tensor.shape for name, tensor in stored.items()
    }:
        raise InputError(f"[lora] must have the rank and frozen_layers of {path.parent}")
    for name, factor, scale in factors:
        factor.data.copy_(stored[name].float() / scale * (share if name.endswith("B") else 1))
