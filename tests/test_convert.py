"""The converter against transformers, on scores."""

import ctranslate2
import numpy as np
import pytest
import torch
import transformers

from connote.runtime import cache
from connote.runtime.catalogue import Source
from connote.runtime.engine import Encoder
from connote.runtime.manifest import Base, Manifest
from connote.runtime.vocabulary import Vocabulary


def converted(folder, task):
    manifest = Manifest(task=task, base=Base(name=str(folder)))
    return cache.prepare(Source("model", manifest, folder, "float32"))


def assert_same_scores(model_folder, reference, vocabulary, tolerance=1e-4):
    source = vocabulary.frame(vocabulary.encode("Ana: I lost my keys at the station. " * 20))
    target = vocabulary.frame(vocabulary.encode(" Ben will bring the spare keys."))
    with torch.no_grad():
        logits = reference.eval()(torch.tensor([source]), labels=torch.tensor([target])).logits[0]
    expected = logits.log_softmax(-1)[range(len(target)), target].numpy()
    translator = ctranslate2.Translator(str(model_folder))
    (result,) = translator.score_batch([[*map(str, source)]], [[*map(str, target[:-1])]])
    np.testing.assert_allclose(result.log_probs, expected, atol=tolerance)


@pytest.mark.parametrize("kind", ["t5", "flan-t5", "bart"])
def test_seq2seq_scores_match_transformers(tiny, kind):
    reference = transformers.AutoModelForSeq2SeqLM.from_pretrained(tiny(kind))
    assert_same_scores(converted(tiny(kind), "summary"), reference, Vocabulary.of_base(tiny(kind)))


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_encoder_states_match_transformers(tiny, kind):
    encoder = Encoder(tiny(kind), "embedding")
    encoder.folder = converted(tiny(kind), "embedding")
    vocabulary = encoder.vocabulary
    inputs = [
        vocabulary.frame(vocabulary.encode(text)) for text in ("a cat", "The dog herds sheep.")
    ]
    reference = transformers.AutoModel.from_pretrained(tiny(kind)).eval()
    for ids, states in zip(inputs, encoder.token_vectors(inputs), strict=True):
        expected = reference(torch.tensor([ids])).last_hidden_state[0].detach().numpy()
        np.testing.assert_allclose(states, expected, atol=1e-4)


def test_sharded_bfloat16_weights_convert(tiny, tmp_path):
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(tiny("bart"), dtype=torch.bfloat16)
    model.save_pretrained(tmp_path / "shards", max_shard_size="100KB")
    (tmp_path / "shards/tokenizer.json").write_bytes((tiny("bart") / "tokenizer.json").read_bytes())
    assert len([*(tmp_path / "shards").glob("*.safetensors")]) > 1
    folder = converted(tmp_path / "shards", "summary")
    assert_same_scores(folder, model.float(), Vocabulary.of_base(tiny("bart")))
