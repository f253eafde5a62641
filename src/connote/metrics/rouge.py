"""ROUGE F1 with stemming, by Google's `rouge_score`."""

from collections.abc import Sequence
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from connote.metrics.intervals import Measure, mean_of
from connote.text.sentences import split_sentences

_KINDS = {"ROUGE-1": "rouge1", "ROUGE-2": "rouge2", "ROUGE-L": "rougeL", "ROUGE-Lsum": "rougeLsum"}


def summary_rouge(
    summaries: Sequence[str], references: Sequence[Sequence[str]]
) -> dict[str, Measure]:
    """The mean over a row's references, then over rows."""
    scorer = _scorer(*_KINDS.values())
    rows = [
        [scorer.score(_by_line(reference), _by_line(summary)) for reference in gold]
        for summary, gold in zip(summaries, references, strict=True)
    ]
    return {
        name: mean_of([fmean(scores[kind].fmeasure for scores in row) for row in rows])
        for name, kind in _KINDS.items()
    }


def best_rouge_l(texts: Sequence[str], references: Sequence[Sequence[str]]) -> Measure:
    """The best over a row's references, then the mean over rows."""
    scorer = _scorer("rougeL")
    return mean_of(
        [
            max(scorer.score(reference, text)["rougeL"].fmeasure for reference in gold)
            for text, gold in zip(texts, references, strict=True)
        ]
    )


def _scorer(*kinds: str) -> RougeScorer:
    # Given its tokenizer, the scorer does not set up logging for the whole process.
    return RougeScorer(list(kinds), tokenizer=DefaultTokenizer(use_stemmer=True))


def _by_line(text: str) -> str:
    return "\n".join(split_sentences(text))
