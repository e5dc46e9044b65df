# Each job first sets up what it needs in .venv, at the versions in requirements.txt.

PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALL := "$(BIN)/python" -m pip install --disable-pip-version-check --constraint requirements.txt --editable
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint

demo: $(VENV)/.core
	"$(BIN)/python" -m spacy project run train
	"$(BIN)/python" -m spacy project run demo

# The tests' networks are too small to gain from more threads. For a shorter run: PYTEST_ARGS="-m 'not browser and not server'"
test: $(VENV)/.dev
	OMP_NUM_THREADS=1 "$(BIN)/python" -m pytest $(PYTEST_ARGS)

lint: $(VENV)/.dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or newer is needed. Name one, as in: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml requirements.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) .
	touch $@

$(VENV)/.dev: pyproject.toml requirements.txt | $(VENV)/pyvenv.cfg
	$(INSTALL) ".[dev,docx,graph,html,inception,label,parquet,pdf,postgres,rdf,spark,transformers,values,xlsx]"
	touch $@ $(VENV)/.core
