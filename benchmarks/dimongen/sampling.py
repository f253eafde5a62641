"""The sampling baselines. They run in transformers, since CTranslate2 has no typical sampling."""

from dataclasses import replace
from functools import cached_property

import torch
from transformers import AutoModelForSeq2SeqLM

from connote.concepts.generator import MAX_TOKENS
from connote.concepts.model_input import generator_input, without_label
from connote.defaults import SENTENCES
from connote.runtime.manifest import read_manifest
from connote.training.model import load_model


class Sampler:
    def __init__(self, job, options):
        self._job, self._options = job, options
        (self._expert,) = read_manifest(job.output).experts

    def sentences(self, pair):
        model, vocabulary = self._model, self._job.vocabulary
        source = generator_input(vocabulary, self._expert, pair, [])
        start = [model.config.decoder_start_token_id, *vocabulary.start]
        # A seed for each pair makes a resumed run exact.
        torch.manual_seed(self._job.random(str(pair)).getrandbits(32))
        outputs = model.generate(
            input_ids=torch.tensor([source], device=model.device),
            decoder_input_ids=torch.tensor([start], device=model.device),
            do_sample=True,
            num_return_sequences=SENTENCES,
            max_new_tokens=MAX_TOKENS,
            no_repeat_ngram_size=3,
            suppress_tokens=sorted(vocabulary.reserved - {vocabulary.end}),
            forced_bos_token_id=None,
            **self._options,
        )
        return [without_label(vocabulary.decode(ids)) for ids in outputs.tolist()]

    @cached_property
    def _model(self):
        job, folder = self._job, str(self._job.output.resolve())
        update = {"start_from": folder} if job.recipe.lora else {"base": folder}
        trained = replace(job, recipe=job.recipe.model_copy(update=update))
        model = load_model(trained, AutoModelForSeq2SeqLM).float().eval()
        return model.to("cuda" if torch.cuda.is_available() else "cpu")
