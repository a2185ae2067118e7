# `make demo` and `make test` install everything that they need into .venv.

UV ?= $(shell command -v uv || echo .uv/bin/uv)
BIN := .venv/bin

.PHONY: demo test lint bench install install-dev

demo: install
	@$(BIN)/nextstay demo

test: install-dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint nextstay expectations benchmarks
	$(BIN)/sqlfluff lint --templater jinja dbt_project/models
	$(BIN)/lint-imports

bench: install-dev
	$(BIN)/python -m benchmarks

install: | $(UV)
	@$(UV) sync --quiet --frozen --inexact --no-dev

install-dev: | $(UV)
	@$(UV) sync --quiet --frozen --inexact --all-extras

.uv/bin/uv:
	python3 -m venv .uv
	.uv/bin/pip install --quiet uv
