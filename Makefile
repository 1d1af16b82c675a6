PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint requirements.lock
QUICK_TESTS := tests/golden tests/worker/games tests/worker/debaters/test_own.py \
	tests/worker/debaters/test_simple.py tests/worker/test_playing.py \
	-k 'not service and not real_model'
TORCH_CPU_INDEX := https://download.pytorch.org/whl/cpu

.PHONY: demo test quick lint kernels redis chromium llama-server openapi.yaml lock

demo: .venv/installed redis
	$(BIN)/debate demo

test: .venv/installed-dev node_modules redis chromium
	$(MAKE) --jobs=3 lint kernels llama-server
	$(BIN)/pytest --numprocesses=3 --dist=worksteal

# The engine's tests, with no server or browser.
quick: .venv/installed-dev
	$(BIN)/pytest --quiet $(QUICK_TESTS)

lint: .venv/installed-dev node_modules
	node_modules/.bin/biome lint --error-on-warnings service/pages
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Compiled once here, and not by each of the tests' processes.
kernels:
	$(BIN)/python -m compileall -q judge_models worker service
	$(BIN)/debate play mnist:7 --liar 4 --pixel-budget 4 --honest-strategy exact >/dev/null
	$(BIN)/debate play mnist:7 --liar 4 --pixel-budget 2 --honest-strategy exact >/dev/null
	$(BIN)/debate play mnist:7 --liar 4 --strategy guided --liar-consults mnist-fast >/dev/null

openapi.yaml: .venv/installed-dev
	$(BIN)/python -m service.api.openapi_file > $@

# The usual index's torch brings several gigabytes of CUDA libraries, so it comes second.
.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(INSTALL) --retries 0 --index-url $(TORCH_CPU_INDEX) --no-deps torch 2>/dev/null \
		|| $(INSTALL) $$(grep '^torch==' requirements.lock)
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@

# After `pip install --upgrade` of what should change, and `make test`.
lock:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock

node_modules: package-lock.json
	@command -v npm >/dev/null || scripts/apt-install npm
	npm ci --silent --no-audit --no-fund
	touch $@

redis:
	@command -v redis-server >/dev/null || command -v valkey-server >/dev/null \
		|| scripts/install-redis

# Only Debian has Chromium as a plain package. Elsewhere Playwright fetches its own.
chromium: .venv/installed-dev
	@command -v chromium >/dev/null || if grep -qsx ID=debian /etc/os-release; \
		then scripts/apt-install chromium; else $(BIN)/playwright install --with-deps chromium; fi

# From conda-forge, where micromamba is at hand. Without it, one test is skipped.
llama-server: .venv/installed-dev
	@command -v llama-server >/dev/null || [ -x .venv/llama/bin/llama-server ] \
		|| ! command -v micromamba >/dev/null \
		|| micromamba create --yes --quiet --prefix $(CURDIR)/.venv/llama -c conda-forge 'llama.cpp=*=cpu*'
