# Each target installs what it needs, in a virtual environment inside this directory.
PYTHON ?= python3
VENV ?= .venv
OUT ?= build/gallery
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt

ifneq ($(shell $(PYTHON) -c 'import sys; print(sys.version_info >= (3, 15))' 2>/dev/null),True)
$(error rocplots needs Python 3.15 or later, and '$(PYTHON)' is not. Run make with PYTHON=python3.15)
endif

.PHONY: gallery test test-quick coverage lint hooks docs baselines pictures benchmark test-spark

gallery: $(VENV)/package
	$(BIN)/rocplots gallery render $(OUT)

test: $(VENV)/tools
	$(BIN)/python -m pytest -n auto

# The docstrings, statistics, inputs and baseline images.
test-quick: $(VENV)/tools
	$(BIN)/python -m pytest -n auto --quiet rocplots tests/stats tests/inputs tests/images \
		--ignore tests/inputs/engines --ignore tests/stats/test_scale.py

coverage: $(VENV)/tools
	$(BIN)/python -m pytest -n auto --cov --cov-report term:skip-covered --cov-report html

lint: $(VENV)/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

hooks: $(VENV)/tools
	$(BIN)/pre-commit install

docs: $(VENV)/tools
	$(BIN)/sphinx-build --quiet --fail-on-warning --builder html docs build/site

baselines: $(VENV)/tools
	$(BIN)/python -m pytest tests/images/test_figures.py --mpl-generate-path=tests/images/baseline

pictures: $(VENV)/package
	$(BIN)/python docs/make_pictures.py

benchmark: $(VENV)/tools .venv-peers/package
	$(INSTALL) --group bench
	$(BIN)/python -m benchmarks.speed .venv-peers/bin/python

# The tests of lazy frames on a local Spark, which warns that it prefers pandas 2.
test-spark:
	command -v java || { apt-get update -qq && apt-get install -y -qq default-jre-headless; }
	$(PYTHON) -m venv .venv-spark
	.venv-spark/bin/python -m pip install --quiet -e . --group test pyspark
	ROCPLOTS_ENGINES=spark SPARK_LOCAL_IP=127.0.0.1 .venv-spark/bin/python -m pytest tests/inputs/engines \
		-W "ignore:PySpark does not yet fully support pandas" -W "ignore:The copy keyword is deprecated"

# --clear, since the existing environment may belong to an older Python.
$(VENV)/package: pyproject.toml constraints.txt
	$(PYTHON) -m venv --clear $(VENV)
	$(INSTALL) -e .
	touch $@

$(VENV)/tools: $(VENV)/package
	$(INSTALL) --group dev
	touch $@

.venv-peers/package: pyproject.toml
	python3.14 -m venv --clear .venv-peers
	.venv-peers/bin/python -m pip install --quiet --group bench-py314
	touch $@
