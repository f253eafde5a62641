PYTHON ?= python3
DEMO := .venv/demo/bin
DEV := .venv/dev/bin
INSTALL := -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test

demo: .venv/demo/ready
	$(DEMO)/connote summarize examples/chat.txt
	$(DEMO)/connote infer "Maya adopted a puppy" -n 3
	$(DEMO)/connote explain dog sheep --corpus examples/everyday.txt

test: .venv/dev/ready
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/pytest

.venv/demo/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv/demo
	$(DEMO)/python $(INSTALL) --editable .
	touch $@

.venv/dev/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv/dev
	$(DEV)/python $(INSTALL) --editable '.[train,serve,ray,dev]'
	touch $@
