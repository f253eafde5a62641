"""The data, training and outputs of every arm. Each step keeps its work, so a run resumes."""

import json
import re
import tomllib
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property
from multiprocessing import get_context

import torch
from arms import GRAPH, MODELS, RETRIEVERS, ROWS
from mokge import choose_concepts
from sampling import Sampler

from connote.concepts.explainer import Explainer
from connote.concepts.pair import Pair
from connote.concepts.retriever import Retriever
from connote.datasets.conceptnet import read_conceptnet
from connote.datasets.rows import PreparedRow, read_rows, sentence_key, validate
from connote.errors import InputError
from connote.runtime.engine import Encoder, cores
from connote.runtime.manifest import MANIFEST_FILE
from connote.storage import replacing, sha256
from connote.training.job import Job
from connote.training.pools import Pools
from connote.training.preparing import resumable_map
from connote.training.recipe import Recipe
from connote.training.train import run_job

_STAGES = ("retriever", "generator")
# Training's own validation only fills the log, since every arm keeps its last step.
_LOGGED_ROWS = 16


class Experiment:
    def __init__(self, recipe_file, data, output, conceptnet):
        fields = tomllib.loads(recipe_file.read_text(encoding="utf-8"))
        stages = {stage: fields.pop(stage, {}) for stage in _STAGES}
        self.recipes = {stage: validate(fields | own, Recipe) for stage, own in stages.items()}
        self.output, self.conceptnet = output, conceptnet
        recipe = self.recipes["generator"]
        if not (recipe.data.held_out and all(one.run.steps for one in self.recipes.values())):
            raise InputError(f"{recipe_file} needs data.held_out, and budgets in steps")
        if not conceptnet.is_file():
            raise InputError(f"cannot read {conceptnet}: no such file; see --conceptnet")
        self.source = source = Job(recipe, recipe_file.parent, data, output / "data")
        self.rows = {
            "train": source.rows(recipe.data.train, PreparedRow),
            "validation": source.rows(recipe.data.validation, PreparedRow),
            "test": read_rows(source.path(recipe.data.held_out[0]), PreparedRow),
        }
        refuse_leaks(recipe.base, self.rows)
        source.claim_output()
        self._pools = Pools(source, recipe.method.top_up)
        self.retrievers = {
            name: self._job("retriever", name, method) for name, method in RETRIEVERS.items()
        }
        self.generators = {
            name: self._job("generator", name, model.method) for name, model in MODELS.items()
        }

    def train(self, workers):
        for job in self.retrievers.values():
            self._write_rows(job, "pool", self.pools)
        _run(self.retrievers.values(), workers)
        for name, job in self.generators.items():
            self._write_rows(job, "contexts", lambda split, name=name: self.contexts(name, split))
        _run(self.generators.values(), workers)

    def pools(self, split):
        return self.source.prepared(
            f"{split}-pools", self.rows[split], lambda rows: [*map(self._pools.of, rows)]
        )

    def contexts(self, model, split):
        """For each pair of the split, the contexts of each of the model's experts."""
        origin, rows = MODELS[model].contexts, self.rows[split]
        experts = self.generators[model].recipe.method.experts
        if origin is None:
            return [[[]] * experts for _ in rows]
        if origin == GRAPH:
            found = self._concepts[split]
            return [[[" ".join(words)] if words else []] * experts for words in found]
        retriever = Retriever(self.retrievers[origin].output)
        return self.source.prepared(
            f"{split}-contexts-{origin}",
            list(zip(self._pairs(split), self.pools(split), strict=True)),
            lambda some: retriever.retrieve(*zip(*some, strict=True), experts),
        )

    def predictions(self, name, split):
        """Write a row's sentences as `connote evaluate explanations` reads them."""
        row = ROWS[name]
        job = self.generators[row.model]
        if isinstance(row.decoding, dict):
            sampler = Sampler(job, row.decoding)

            def sentences(some):
                return sampler.sentences([pair for pair, _ in some])
        else:
            explainer = Explainer(
                job.output, corpus=[], style="any", seed=job.recipe.seed, decoding=row.decoding
            )

            def sentences(some):
                results = (explainer.explain_from(*one) for one in some)
                return [[one.text for one in result.sentences] for result in results]

        def written(some):
            return [
                {"concepts": [pair.first, pair.second], "sentences": texts}
                for (pair, _), texts in zip(some, sentences(some), strict=True)
            ]

        path = self.output / split / f"{re.sub(r'[^a-z]+', '-', name.lower())}.jsonl"
        path.parent.mkdir(exist_ok=True)
        inputs = list(zip(self._pairs(split), self.contexts(row.model, split), strict=True))
        resumable_map(path, inputs, written)
        return path

    def references(self, split):
        path = self.output / split / "references.jsonl"
        _write(path, [row.model_dump(exclude_none=True) for row in self.rows[split]])
        return path

    @cached_property
    def _concepts(self):
        path = self.source.work / f"concepts-{sha256(self.conceptnet)[:12]}.jsonl"
        if not path.is_file():
            rows = [row for rows in self.rows.values() for row in rows]
            graph, seed = read_conceptnet(self.conceptnet), self.source.recipe.seed
            embed = Encoder("similarity", "embedding").embed
            _write(path, choose_concepts(self.rows["train"], rows, graph, embed, seed))
        found = map(json.loads, path.read_bytes().splitlines())
        return {split: [next(found) for _ in rows] for split, rows in self.rows.items()}

    def _pairs(self, split):
        return [Pair.of(*row.concepts) for row in self.rows[split]]

    def _job(self, stage, name, method):
        fields, folder = self.recipes[stage].model_dump(), self.output / f"{stage}s" / name
        if stage == "generator" and "experts" in method:
            # A pair gives each expert one reference, so this keeps a step's references equal.
            fields["run"]["batch_size"] *= fields["method"]["experts"] // method["experts"]
        fields["method"] |= method
        fields["data"] = {"train": ["train.jsonl"], "validation": ["validation.jsonl"]}
        return Job(Recipe.model_validate(fields), folder, folder, folder / "model")

    def _write_rows(self, job, key, values):
        for split, most in (("train", None), ("validation", _LOGGED_ROWS)):
            both = zip(self.rows[split][:most], values(split), strict=False)
            rows = [row.model_dump(exclude_none=True) | {key: value} for row, value in both]
            _write(job.data / f"{split}.jsonl", rows)


def refuse_leaks(base, rows):
    if "flan" in base.lower():
        raise InputError(f"{base} was trained on CommonGen, which holds DimonGen's references")
    keys = {
        split: {sentence_key(text) for row in found for text in row.references}
        for split, found in rows.items()
    }
    if leaked := keys["train"] & (keys["validation"] | keys["test"]):
        raise InputError(f"the train rows hold {len(leaked)} validation or test references")


def _write(path, rows):
    with replacing(path) as scratch:
        scratch.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def _run(jobs, workers):
    for job in jobs:
        job.claim_output()  # refuses a model that another recipe made
    waiting = [job for job in jobs if not (job.output / MANIFEST_FILE).is_file()]
    if workers == 1:
        list(map(run_job, waiting))
        return
    threads = (max(cores() // workers, 1),)
    with ProcessPoolExecutor(workers, get_context("spawn"), torch.set_num_threads, threads) as pool:
        list(pool.map(run_job, waiting))
