"""Converting T5, BART, BERT and RoBERTa weights for CTranslate2, without torch.

Each table maps a part of CTranslate2's layer to the transformers modules that fill it.
Several modules are stacked into one matrix.
"""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec

from connote.runtime.manifest import Precision
from connote.runtime.weights import Weights

Config = dict[str, Any]
Table = dict[str, list[str]]

_ACTIVATIONS = {
    "gelu": common_spec.Activation.GELU,
    "gelu_new": common_spec.Activation.GELUTanh,
    "gated-gelu": common_spec.Activation.GELUTanh,
    "relu": common_spec.Activation.RELU,
    "gated-relu": common_spec.Activation.RELU,
}

_T5_SELF: Table = {
    "self_attention.linear.0": [f"layer.0.SelfAttention.{part}" for part in "qkv"],
    "self_attention.linear.1": ["layer.0.SelfAttention.o"],
    "self_attention.layer_norm": ["layer.0.layer_norm"],
}
_T5_CROSS: Table = {
    "attention.linear.0": ["layer.1.EncDecAttention.q"],
    "attention.linear.1": [f"layer.1.EncDecAttention.{part}" for part in "kv"],
    "attention.linear.2": ["layer.1.EncDecAttention.o"],
    "attention.layer_norm": ["layer.1.layer_norm"],
}
_T5_FFN: Table = {"ffn.linear_1": ["DenseReluDense.wo"], "ffn.layer_norm": ["layer_norm"]}
_T5_GATED: Table = {
    "ffn.linear_0": ["DenseReluDense.wi_0"],
    "ffn.linear_0_noact": ["DenseReluDense.wi_1"],
}
_T5_UNGATED: Table = {"ffn.linear_0": ["DenseReluDense.wi"]}

_BART_LAYER: Table = {
    "self_attention.linear.0": [f"self_attn.{part}_proj" for part in "qkv"],
    "self_attention.linear.1": ["self_attn.out_proj"],
    "self_attention.layer_norm": ["self_attn_layer_norm"],
    "ffn.linear_0": ["fc1"],
    "ffn.linear_1": ["fc2"],
    "ffn.layer_norm": ["final_layer_norm"],
}
_BART_CROSS: Table = {
    "attention.linear.0": ["encoder_attn.q_proj"],
    "attention.linear.1": [f"encoder_attn.{part}_proj" for part in "kv"],
    "attention.linear.2": ["encoder_attn.out_proj"],
    "attention.layer_norm": ["encoder_attn_layer_norm"],
}

_BERT_LAYER: Table = {
    "self_attention.linear.0": [f"attention.self.{part}" for part in ("query", "key", "value")],
    "self_attention.linear.1": ["attention.output.dense"],
    "self_attention.layer_norm": ["attention.output.LayerNorm"],
    "ffn.linear_0": ["intermediate.dense"],
    "ffn.linear_1": ["output.dense"],
    "ffn.layer_norm": ["output.LayerNorm"],
}


def convert(config: Config, weights: Weights, precision: Precision, folder: Path) -> None:
    """Write a CTranslate2 model whose vocabulary is the token ids, spelled as digits."""
    spec = _BUILDERS[config["model_type"]](config, weights)
    weights.check_merged()
    vocabulary = [str(token) for token in range(config["vocab_size"])]
    spec.config.unk_token = spec.config.bos_token = spec.config.eos_token = "0"
    if isinstance(spec, transformer_spec.TransformerSpec):
        spec.register_source_vocabulary(vocabulary)
        spec.register_target_vocabulary(vocabulary)
        spec.config.eos_token = str(config["eos_token_id"])
        spec.config.decoder_start_token = str(config["decoder_start_token_id"])
    else:
        spec.register_vocabulary(vocabulary)
    spec.validate()
    spec.optimize(quantization=precision)
    spec.save(str(folder))


def _fill(spec: Any, table: Table, weights: Weights, prefix: str) -> None:
    for path, modules in table.items():
        part = reduce(
            lambda node, key: node[int(key)] if key.isdigit() else getattr(node, key),
            path.split("."),
            spec,
        )
        fields = ("gamma", "beta") if "norm" in path else ("weight", "bias")
        for field, suffix in zip(fields, ("weight", "bias"), strict=True):
            names = [f"{prefix}.{module}.{suffix}" for module in modules]
            if suffix == "weight" or names[0] in weights:
                setattr(part, field, np.concatenate([weights[name] for name in names]))


def _t5(config: Config, weights: Weights) -> Any:
    activation = config.get("feed_forward_proj", "relu")
    gated = activation.startswith("gated")
    spec = transformer_spec.TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=_ACTIVATIONS[activation],
        ffn_glu=gated,
        relative_attention_bias=True,
        rms_norm=True,
    )
    spec.config.layer_norm_epsilon = config.get("layer_norm_epsilon", 1e-6)
    _share_embeddings(spec, weights, scale=1.0)
    # transformers 5 calls every T5 head tied, and keeps the truth in a key of its own.
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        spec.decoder.scale_outputs = config["d_model"] ** -0.5
    ffn = _T5_FFN | (_T5_GATED if gated else _T5_UNGATED)
    for name, attention, ffn_at in (("encoder", _T5_SELF, 1), ("decoder", _T5_SELF | _T5_CROSS, 2)):
        stack = getattr(spec, name)
        _fill(stack, {"layer_norm": ["final_layer_norm"]}, weights, name)
        bias = weights[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for index, layer in enumerate(stack.layer):
            _fill(layer, attention, weights, f"{name}.block.{index}")
            _fill(layer, ffn, weights, f"{name}.block.{index}.layer.{ffn_at}")
            layer.self_attention.queries_scale = 1.0
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = np.int32(
                config.get("relative_attention_max_distance", 128)
            )
            if name == "decoder":
                layer.attention.queries_scale = 1.0
    return spec


def _bart(config: Config, weights: Weights) -> Any:
    spec = transformer_spec.TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config["activation_function"]],
        layernorm_embedding=True,
    )
    scale = config["d_model"] ** 0.5 if config.get("scale_embedding") else 1.0
    _share_embeddings(spec, weights, scale)
    if "final_logits_bias" in weights and weights["final_logits_bias"].any():
        spec.decoder.projection.bias = weights["final_logits_bias"].ravel()
    for name, table in (("encoder", _BART_LAYER), ("decoder", _BART_LAYER | _BART_CROSS)):
        stack = getattr(spec, name)
        # BART's first position is row 2.
        stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"][2:]
        _fill(stack, {"layernorm_embedding": ["layernorm_embedding"]}, weights, name)
        for index, layer in enumerate(stack.layer):
            _fill(layer, table, weights, f"{name}.layers.{index}")
    return spec


def _share_embeddings(spec: Any, weights: Weights, scale: float) -> None:
    shared = weights.first(
        "shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight"
    )
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = shared
    spec.encoder.scale_embeddings = spec.decoder.scale_embeddings = scale
    has_head = "lm_head.weight" in weights
    spec.decoder.projection.weight = weights["lm_head.weight"] if has_head else shared


def _bert(config: Config, weights: Weights) -> Any:
    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config["hidden_act"]],
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
    # Connote never uses a second segment, so the first one's vector joins the positions.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"][first_position:]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    _fill(encoder, {"layernorm_embedding": ["LayerNorm"]}, weights, "embeddings")
    for index, layer in enumerate(encoder.layer):
        _fill(layer, _BERT_LAYER, weights, f"encoder.layer.{index}")
    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec


_BUILDERS: dict[str, Callable[[Config, Weights], Any]] = {
    "t5": _t5,
    "bart": _bart,
    "bert": _bert,
    "roberta": _bert,
}
