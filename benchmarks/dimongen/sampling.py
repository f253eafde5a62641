"""The sampling baselines. They run in transformers, since CTranslate2 has no typical sampling."""

from dataclasses import replace
from functools import cached_property

import torch
from torch.nn.utils.rnn import pad_sequence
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

    def sentences(self, pairs):
        model, vocabulary = self._model, self._job.vocabulary
        sources = [
            torch.tensor(generator_input(vocabulary, self._expert, one, [])) for one in pairs
        ]
        inputs = pad_sequence(sources, True, vocabulary.padding).to(model.device)
        start = [model.config.decoder_start_token_id, *vocabulary.start]
        # A seed for each batch makes a resumed run exact.
        torch.manual_seed(self._job.random(str(pairs)).getrandbits(32))
        outputs = model.generate(
            input_ids=inputs,
            attention_mask=(inputs != vocabulary.padding).long(),
            decoder_input_ids=torch.tensor([start] * len(pairs), device=model.device),
            do_sample=True,
            num_return_sequences=SENTENCES,
            max_new_tokens=MAX_TOKENS,
            no_repeat_ngram_size=3,
            suppress_tokens=sorted(vocabulary.reserved - {vocabulary.end}),
            forced_bos_token_id=None,
            **{"num_beams": 1, "top_k": 0} | self._options,
        )
        return [
            [without_label(vocabulary.decode(ids)) for ids in samples]
            for samples in outputs.view(len(pairs), SENTENCES, -1).tolist()
        ]

    @cached_property
    def _model(self):
        job, folder = self._job, str(self._job.output.resolve())
        update = {"start_from": folder} if job.recipe.lora else {"base": folder}
        trained = replace(job, recipe=job.recipe.model_copy(update=update))
        model = load_model(trained, AutoModelForSeq2SeqLM).float().eval()
        return model.to("cuda" if torch.cuda.is_available() else "cpu")
