"""The DimonGen builder, on model-written rows."""

import json

import numpy as np
import pytest

from connote.datasets.conceptnet import read_conceptnet
from connote.datasets.dimongen import Example, diverse, has_path, split, statistics
from connote.datasets.rows import ReferencesRow, read_rows
from connote.runtime.engine import Encoder


def at_angles(*degrees):
    angles = np.radians(degrees)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def example(pair, *concept_sets, text=None):
    texts = [f"{pair} {number}" for number in range(len(concept_sets))]
    texts[0] = text or texts[0]
    return Example(tuple(pair), dict(zip(texts, map(tuple, concept_sets), strict=True)))


def test_both_layouts_of_conceptnet_are_read(tmp_path):
    (tmp_path / "edges").write_text(
        "/a/[1]\t/r/IsA\t/c/en/ice_cream/n/wn/food\t/c/en/food\t{}\n"
        "/a/[2]\t/r/Synonym\t/c/fr/chien\t/c/en/dog\t{}\n\nDesires\tDog\tfood\r\n"
    )
    graph = read_conceptnet(tmp_path / "edges")
    assert graph == {"food": {"ice cream", "dog"}, "ice cream": {"food"}, "dog": {"food"}}


@pytest.mark.parametrize(
    ("pair", "concepts", "hops", "joined"),
    [
        ("ab", "ab", 1, True),
        ("ac", "abc", 1, True),
        ("ac", "acd", 1, False),
        ("ac", "ac", 2, True),
        ("ad", "ad", 2, False),
        ("ad", "acd", 2, True),
        ("az", "abz", 2, False),
    ],
)
def test_a_path_must_run_through_the_concept_set(pair, concepts, hops, joined):
    chain = {"a": {"b"}, "b": {"a", "c"}, "c": {"b", "d"}, "d": {"c"}}
    assert has_path(tuple(pair), concepts, chain, hops) is joined


def test_references_are_unlike_and_at_most_five():
    # The cosine of 41 degrees is 0.755, and of 42 degrees 0.743.
    assert diverse(at_angles(0, 41, 42)) == [0, 2]
    vectors = np.eye(6)
    vectors[1, :2] = 0.6, 0.8
    assert diverse(vectors) == [0, 2, 3, 4, 5]


def test_only_rare_and_unseen_pairs_are_held_out():
    splits = split(
        [
            example("ab", *["ab"] * 10, "abc"),
            example("ac", "ac", "ac", "acd"),  # seen with ab
            example("cd", *["cd"] * 3),  # seen with ac
            example("ef", *["ef"] * 3, text="AB 1."),  # shares a sentence with ab
            example("gh", *["gh"] * 7),
            example("ij", *["ij"] * 6),
        ]
    )
    assert {name: ["".join(one.concepts) for one in part] for name, part in splits.items()} == {
        "train": ["ab", "ac", "cd", "ef"],
        "validation": ["gh"],
        "test": ["ij"],
    }


def test_table_1_by_hand():
    splits = {
        "train": [example("ab", "abc", "ab", "ab", "ab", "ab")],
        "validation": [],
        "test": [example("ac", *["ac"] * 3), example("de", *["de"] * 4)],
    }
    assert statistics(splits)[1:5] == [
        ("Pairs", "1", "0", "2", "3"),
        ("Unseen (%)", "-", "-", "50.00", "-"),
        ("Mean references", "5.00", "-", "3.50", "4.00"),
        ("3 references (%)", "0.00", "-", "50.00", "33.33"),
    ]


def test_the_command_builds_a_set(cli, jsonl, tmp_path, monkeypatch):
    # A sentence's number is its angle.
    monkeypatch.setattr(Encoder, "embed", lambda _, texts: at_angles(*(int(t[:3]) for t in texts)))
    sets = {
        "dog sheep herd": ["000 one .", "010 nearly one"],
        "sheep dog": ["090 two.", "180 three"],
        "cat moon": ["000 a", "090 b", "180 c"],
        "cup tea": ["000 d", "010 e", "090 f"],
    }
    rows = jsonl("sets.jsonl", [{"concepts": k.split(), "references": v} for k, v in sets.items()])
    edges, folder = tmp_path / "edges.tsv", tmp_path / "built"
    command = ("data", "dimongen", rows, "--conceptnet", edges, "-o", folder)
    edges.write_text("RelatedTo,dog,sheep\n")
    assert "line 1: not a tab-separated" in cli(*command).refusal
    edges.write_text("RelatedTo\tsheep\tdog\nAtLocation\ttea\tcup\n")
    outcome = cli(*command)
    assert outcome.out.splitlines()[1].split() == ["Pairs", "0", "0", "1", "1"]
    assert "2 with too few sentences, 1 by the path check, 1 by the similarity" in outcome.err
    (row,) = read_rows(folder / "test.jsonl.gz", ReferencesRow)
    assert row.concepts == ("dog", "sheep")
    assert row.references == ["000 one.", "180 three.", "090 two."]
    assert json.loads((folder / "source.json").read_text())["format"] == 1
    assert "not empty" in cli(*command).refusal
