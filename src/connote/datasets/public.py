"""The public sets, and where the Hugging Face hub has each."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from connote.datasets import reshaping
from connote.datasets.records import Fields


@dataclass(frozen=True)
class PublicSet:
    holds: str
    credit: str
    licence: str
    repo: str
    columns: str
    reshape: Callable[[Iterable[Fields]], Iterator[Fields]]
    # By default, the hub's own Parquet copy of a set, which needs no loading script.
    revision: str = "refs/convert/parquet"
    files: str = "*/{split}/*.parquet"
    splits: tuple[str, ...] = ("train", "validation", "test")


# `connote corpus add` takes these by name.
CORPUS_SETS = {
    "snli": PublicSet(
        holds="sentences on everyday scenes",
        credit="Bowman et al. 2015",
        licence="CC BY-SA 4.0",
        repo="stanfordnlp/snli",
        columns="premise hypothesis",
        reshape=reshaping.nli_sentences,
        revision="main",
        files="plain_text/{split}-*.parquet",
        splits=("train",),
    ),
    "mnli": PublicSet(
        holds="sentences of many genres",
        credit="Williams et al. 2018",
        licence="mostly the OANC's; its fiction has other terms",
        repo="nyu-mll/multi_nli",
        columns="premise hypothesis",
        reshape=reshaping.nli_sentences,
        revision="da70db2af9d09693783c3320c4249840212ee221",
        files="data/{split}-*.parquet",
        splits=("train",),
    ),
}
PUBLIC_SETS = {
    "samsum": PublicSet(
        holds="chats with summaries",
        credit="Gliwa et al. 2019",
        licence="CC BY-NC-ND 4.0",
        repo="knkarthick/samsum",
        columns="id dialogue summary",
        reshape=reshaping.samsum,
        revision="main",
        files="{split}.csv",
    ),
    "dialogsum": PublicSet(
        holds="spoken dialogues with summaries",
        credit="Chen et al. 2021",
        licence="CC BY-NC-SA 4.0",
        repo="knkarthick/dialogsum",
        columns="id dialogue summary",
        reshape=reshaping.dialogsum,
        revision="main",
        files="{split}.csv",
    ),
    "tweetsumm": PublicSet(
        holds="support threads with summaries",
        credit="Feigenblat et al. 2021",
        licence="CDLA-Sharing-1.0",
        repo="Andyrasika/TweetSumm-tuned",
        columns="conversation summary",
        reshape=reshaping.tweetsumm,
    ),
    "atomic": PublicSet(
        holds="inferences about events",
        credit="Hwang et al. 2021",
        licence="CC BY 4.0",
        repo="Estwld/atomic2020-origin",
        columns="event relation tail",
        reshape=reshaping.atomic,
        revision="82293ed322e798dbe2d1509775bce2a2c40c360b",
        files="data/{split}-*.parquet",
    ),
    "social_iqa": PublicSet(
        holds="inferences about situations",
        credit="Sap et al. 2019",
        licence="CC BY 4.0",
        repo="allenai/social_i_qa",
        columns="context question answera answerb answerc label",
        reshape=reshaping.social_iqa,
        splits=("train", "validation"),
    ),
    "cicero": PublicSet(
        holds="inferences about dialogue turns",
        credit="Ghosal et al. 2022",
        licence="MIT; its dialogues keep their sources' terms",
        repo="declare-lab/cicero",
        columns="id dialogue target question choices human_written_answer",
        reshape=reshaping.cicero,
    ),
    "commongen": PublicSet(
        holds="concept sets with sentences",
        credit="Lin et al. 2020",
        licence="MIT",
        repo="allenai/common_gen",
        columns="concepts target",
        reshape=reshaping.commongen,
        splits=("train", "validation"),
    ),
    **CORPUS_SETS,
}
