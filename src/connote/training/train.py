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
from connote.training.judge import JudgeObjective
from connote.training.knowledge import KnowledgeObjective
from connote.training.loop import Loop
from connote.training.objective import Objective
from connote.training.recipe import read_recipe
from connote.training.retriever import RetrieverObjective
from connote.training.student import StudentObjective
from connote.training.summary import SummaryObjective

logger = logging.getLogger(__name__)

_OBJECTIVES: dict[str, Any] = {
    "knowledge": KnowledgeObjective,
    "student": StudentObjective,
    "judge": JudgeObjective,
    "summary": SummaryObjective,
    "retriever": RetrieverObjective,
    "generator": GeneratorObjective,
}


def train(recipe_file: Path, output: Path, data: Path | None = None) -> None:
    """Train, or go on training, and export to `output`. Data paths start at `data`."""
    run_job(Job(read_recipe(recipe_file), recipe_file.parent, data or recipe_file.parent, output))


def run_job(job: Job) -> None:
    recipe = job.recipe
    job.claim_output()
    # Unless it is told so, processes launched on a processor would each train alone.
    accelerator = Accelerator(cpu=not torch.accelerator.is_available())
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    torch.manual_seed(recipe.seed)
    objective: Objective[Any] = _OBJECTIVES[recipe.method.task](job, recipe.method)
    loop = Loop(objective, accelerator)
    progress = loop.train()
    if accelerator.is_main_process:
        export(loop)
        logger.info("Wrote %s, with the weights of step %d", job.output, progress.best_step)
    accelerator.end_training()
