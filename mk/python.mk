# The Python package. setup.py asks for `python-home`: the folder with all of it that is not Python.

PYTHON_HOME ?= $(BUILD)/python-home
LEARNER_FILES := $(BUILD)/libbotwright-learner.so $(BUILD)/whole.so

$(BUILD)/libbotwright-learner.so: $(call objects,python/native) $(LAB_LIBRARY)
	$(call say,LINK,$@) $(LINK) -shared $^ -lm -Wl,-rpath,'$$ORIGIN' -o $@

$(BUILD)/whole.so: $(call objects,python/native/whole)
	$(call say,LINK,$@) $(LINK) -shared $^ -o $@

.PHONY: python-home check-python
python-home: $(BUILD)/botwright $(LAB_LIBRARY) $(LEARNER_FILES) $(BOTS) $(BOT_FILES) $(STAGED_HEADERS)
	@rm -rf '$(PYTHON_HOME)' && mkdir -p '$(PYTHON_HOME)/bots'
	@install -s $(BUILD)/botwright $(LAB_LIBRARY) $(LEARNER_FILES) '$(PYTHON_HOME)'
	@cp -L $(BOTS) $(BOT_FILES) '$(PYTHON_HOME)/bots' && cp -R $(BUILD)/include '$(PYTHON_HOME)'

# What the package's tests, linters and example need, from conda-forge.
PYTHON_ENV ?= $(BUILD)/python
PYTHON := $(abspath $(PYTHON_ENV))/bin/python
PYTHON_PACKAGES := python=3.12 pip setuptools gymnasium stable-baselines3 'pytorch=*=cpu*' pandas \
    pandas-stubs matplotlib-base pytest ruff mypy
$(PYTHON):
	micromamba create -q -y -p $(abspath $(PYTHON_ENV)) -c conda-forge $(PYTHON_PACKAGES)

# The tests use the package as it is installed from a wheel.
WHEELS := $(BUILD)/wheel
.PHONY: wheel python-installed
wheel: $(PYTHON) python-home
	@rm -rf $(WHEELS) && BUILD='$(BUILD)' $(PYTHON) -m pip wheel -q --no-deps --no-build-isolation -w $(WHEELS) .
	@echo $(WHEELS)/*.whl

python-installed: wheel
	@$(PYTHON) -m pip install -q --root-user-action=ignore --no-deps --force-reinstall $(WHEELS)/*.whl

check-python: all python-installed
	@BUILD='$(abspath $(BUILD))' $(PYTHON) -m pytest -q -p no:cacheprovider python/tests $(PYTEST_FLAGS)

.PHONY: run-python-benchmark
run-python-benchmark: python-installed
	@$(PYTHON) bench/steps.py

lint-python: $(PYTHON)
	@$(PYTHON) -m ruff check --no-cache -q && $(PYTHON) -m ruff format --no-cache -q --diff
	@$(PYTHON) -m mypy --cache-dir=$(BUILD)/mypy
