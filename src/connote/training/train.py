"""From a recipe file to a model folder."""

import logging
from pathlib import Path
from typing import Any

import torch
import transformers
from accelerate import Accelerator

from connote.training.export import export
from connote.training.generator import GeneratorObjective
from connote.training.job import Job
from connote.training.knowledge import KnowledgeObjective
from connote.training.loop import Loop
from connote.training.objective import Objective
from connote.training.recipe import read_recipe
from connote.training.retriever import RetrieverObjective
from connote.training.summary import SummaryObjective

logger = logging.getLogger(__name__)

_OBJECTIVES: dict[str, Any] = {
    "knowledge": KnowledgeObjective,
    "summary": SummaryObjective,
    "retriever": RetrieverObjective,
    "generator": GeneratorObjective,
}


def train(recipe_file: Path, output: Path, data: Path | None = None) -> None:
    """Train, or go on training, and export to `output`. Data paths start at `data`."""
    recipe = read_recipe(recipe_file)
    job = Job(recipe, data or recipe_file.parent, output)
    job.claim_output()
    accelerator = Accelerator(
        mixed_precision="bf16" if recipe.run.precision == "bfloat16" else "no"
    )
    transformers.logging.disable_progress_bar()
    torch.manual_seed(recipe.seed)
    objective: Objective[Any] = _OBJECTIVES[recipe.method.task](job, recipe.method)
    progress = Loop(objective, accelerator).train()
    if accelerator.is_main_process:
        export(objective, progress)
        logger.info("Wrote %s, with the weights of step %d", output, progress.best_step)
