"""ConceptNet's English part, as a graph with no direction and no relation names."""

from collections import defaultdict
from pathlib import Path

from connote.datasets.records import limited_lines
from connote.errors import InputError
from connote.text.files import open_bytes

Graph = dict[str, set[str]]


def read_conceptnet(path: Path) -> Graph:
    """Read the official assertions file, or tab-separated lines of relation, head and tail."""
    graph = defaultdict(set)
    with open_bytes(path) as file:
        for number, line in enumerate(limited_lines(file, path), 1):
            if not line.strip():
                continue
            cells = line.decode("utf-8", "replace").strip("\ufeff\r\n").split("\t")
            # The official file starts each line with the edge's own address.
            ends = cells[2:4] if cells[0].startswith("/a/") else cells[1:3]
            if len(ends) < 2:
                raise InputError(f"{path}, line {number}: not a tab-separated relation, head, tail")
            head, tail = map(_english_term, ends)
            if head and tail and head != tail:
                graph[head].add(tail)
                graph[tail].add(head)
    if not graph:
        raise InputError(f"{path} has no edge between English terms")
    return dict(graph)


def _english_term(node: str) -> str | None:
    if node.startswith("/c/en/"):
        return node.split("/")[3].replace("_", " ")
    return None if "/" in node else node.strip().lower()
