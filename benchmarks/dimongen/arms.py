"""The systems of the paper's Tables 2 and 3."""

from dataclasses import dataclass, field

GRAPH = "graph"


@dataclass(frozen=True)
class Model:
    # The retriever that gives its contexts, or GRAPH, or None.
    contexts: str | None = None
    # What it changes in the recipe's [method].
    method: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Row:
    model: str
    # The row that it is paired with.
    against: str
    # A decoding of `explain`, or the options of transformers' sampling.
    decoding: str | dict = "plain"


RETRIEVERS = {"mixture": {}, "single": {"experts": 1}, "unregularised": {"alpha": 0}}
MODELS = {
    # One expert has nothing to match, and "random" spares it the E-step.
    "one-expert": Model(method={"experts": 1, "matching": "random"}),
    "moe": Model(),
    "mokge": Model(GRAPH),
    "moree": Model("mixture"),
    "single-retriever": Model("single"),
    "no-regulariser": Model("unregularised"),
    "no-matching": Model("mixture", {"matching": "random"}),
}
TABLES = {
    "Table 2: methods": {
        "Top-k": Row("one-expert", "MoE", {"top_k": 50}),
        "Top-p": Row("one-expert", "MoE", {"top_p": 0.95}),
        "Typical": Row("one-expert", "MoE", {"typical_p": 0.9}),
        "MoE": Row("moe", "Top-p"),
        "MoKGE": Row("mokge", "MoE"),
        "MoREE": Row("moree", "MoE"),
    },
    "Table 3: ablations": {
        "No mixture of retrievers": Row("single-retriever", "MoREE"),
        "No regulariser": Row("no-regulariser", "MoREE"),
        "No matching": Row("no-matching", "MoREE"),
    },
    "Beyond the paper": {
        # The authors' code samples so, which gives near copies and flatters the other methods.
        "Top-p within beams": Row("one-expert", "Top-p", {"top_p": 0.95, "num_beams": 3}),
        "MoE + set selection": Row("moe", "MoE", "select"),
        "MoREE + set selection": Row("moree", "MoREE", "select"),
    },
}
ROWS = {name: row for table in TABLES.values() for name, row in table.items()}
