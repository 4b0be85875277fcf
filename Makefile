PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test
demo: .venv/installed
	$(BIN)/tablecop demo $(ARGS)

test: .venv/installed-test
	$(BIN)/python -m pytest --numprocesses 2 --dist worksteal $(ARGS)

.venv/installed: pyproject.toml
	PYTHON="$(PYTHON)" sh .ci/make-venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-test: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@
