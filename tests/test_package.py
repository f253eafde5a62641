import subprocess
import sys

import pytest

import connote


def modules_after(code):
    command = [sys.executable, "-c", f"{code}\nimport sys\nprint(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_help_imports_nothing_heavy():
    modules = modules_after("import connote.cli.main as m; m.build_parser().format_help()")
    assert "connote.cli.parser" in modules
    assert modules.isdisjoint({"torch", "ctranslate2", "numpy", "pydantic", "rich"})


@pytest.mark.parametrize("name", connote.__all__)
def test_every_export_exists(name):
    assert getattr(connote, name).__name__ == name
