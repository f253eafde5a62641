"""A run's whole state in one safetensors file, replaced atomically."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from connote.storage import replacing

Tensors = dict[str, torch.Tensor]


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    best_step: int = 0
    best_loss: float | None = None


def trainable(module: torch.nn.Module) -> Tensors:
    return {
        name: parameter.detach().cpu().clone()
        for name, parameter in module.named_parameters()
        if parameter.requires_grad
    }


def save_checkpoint(
    path: Path,
    module: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    progress: Progress,
    best: Tensors,
) -> None:
    groups = {"weights": trainable(module), "best": best} | {
        f"optimizer{index}": state for index, state in optimizer.state_dict()["state"].items()
    }
    tensors = {f"{group}/{name}": groups[group][name] for group in groups for name in groups[group]}
    with replacing(path) as scratch:
        save_file(tensors, scratch, metadata={"progress": json.dumps(asdict(progress))})


def load_checkpoint(
    path: Path, module: torch.nn.Module, optimizer: torch.optim.Optimizer
) -> tuple[Progress, Tensors]:
    """Restore the weights and the optimiser; give the progress and the best weights so far."""
    groups: dict[str, Tensors] = {"best": {}}
    with safe_open(path, framework="pt") as file:
        progress = Progress(**json.loads(file.metadata()["progress"]))
        for key in file.keys():  # noqa: SIM118
            group, name = key.split("/", 1)
            groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    module.load_state_dict(groups.pop("weights"), strict=False)
    best = groups.pop("best")
    state = {int(group.removeprefix("optimizer")): tensors for group, tensors in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return progress, best
