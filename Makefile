# make              build build/botwright; installs nothing
# make run          watch the follower play on the embedded arena
# make install      into PREFIX (/usr/local), with LIBDIR and DESTDIR; make uninstall undoes it
# make deb          a Debian package, in build/
# make test         the tests: plain, under ASan and UBSan, and the threaded ones under TSan
# make test-games   the tests against a real OpenArena server (410 MB of packages)
# make test-zeroad  the tests against a real 0 A.D. (3.2 GB of packages)
# make test-slurm   tournaments on a real, private Slurm of one node
# make test-browser the inspector's page, in headless Chromium and Firefox
# make test-python  the Python package, installed from a wheel; needs micromamba
# make test-latest  the plain tests, with conda-forge's newest GCC and libraries; needs micromamba
# make test-install what make install and make deb give, in a temporary folder
# make test-platforms  the engine by CMake, for Linux, Windows, WebAssembly and Arm, compared
# make test-fresh   make run and make test, each on a minimal Debian of its own; needs root
# make conformance  the W3C's SCXML tests and real Gem files, from $(CORPUS)/scxml-w3c and /gem
# make fuzz         every parser under libFuzzer, for five minutes each
# make bench        the benchmarks, beside other libraries; writes build/bench.json
# make bench-reach  sends a bot to every item on every OpenArena map; takes minutes
# make bench-real-time  OpenArena in lockstep beside OpenArena in real time; takes 20 minutes
# make bench-confine  what confining bots costs, and a class of 30; takes ten minutes
# make bench-release  arena duels and recording, beside release 0.1; takes three minutes
# make bench-python  steps a second of a Gymnasium environment; needs micromamba
# make bench-cma    the optimiser of `tune` beside pycma; needs micromamba
# make soak         24 game hours on the arena and two on OpenArena, watching memory; takes minutes
# make coverage     line coverage by the plain tests; fails below 95% in fsm/ or 85% overall
# make lint         clang-format, clang-tidy, ESLint, tsc and the compiler's strict warnings
# make lint-python  ruff and mypy; needs micromamba
# make reference    the public headers as pages, in build/reference
# make format       lay the code out
#
# All but plain `make` install the Debian packages they lack, unless INSTALL_PACKAGES=no.

BUILD ?= build
CFLAGS ?= -O2 -g
INSTALL_PACKAGES ?= yes

MAKEFLAGS += --no-print-directory --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SECONDARY:

.PHONY: all run test test-games test-zeroad test-slurm test-browser record-zeroad conformance fuzz bench bench-reach soak lint format clean
.PHONY: test-python bench-python bench-real-time bench-confine bench-release install deb test-install test-fresh test-latest
all:

# JavaScript packages are for the benchmarks, the linters and the browser's tests alone.
NODE_MODULES := node_modules/.package-lock.json
$(NODE_MODULES): package-lock.json
	npm ci --no-audit --no-fund --ignore-scripts && touch $@

include mk/build.mk mk/install.mk mk/test.mk mk/fuzz.mk mk/bench.mk mk/lint.mk mk/coverage.mk mk/python.mk
include mk/platforms.mk mk/latest.mk

# Packages come first and the work goes to a second make, which sees what they brought.
PROVIDE = @INSTALL_PACKAGES=$(INSTALL_PACKAGES) sh mk/packages.sh install
AGAIN = $(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc 2>/dev/null || echo 2))

run:
	$(PROVIDE) build run
	+@$(AGAIN) all
	$(BUILD)/botwright run follower --seconds 65 --speed 10

# Without the means to install packages, it goes on without Graphviz and the test kits.
install:
	$(PROVIDE) build run || { sh mk/packages.sh check build && echo 'Going on without them.' >&2; }
	+@$(AGAIN) install-files

deb:
	$(PROVIDE) build deb
	+@flags=$$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=sh) && eval "$$flags" && \
	    $(AGAIN) package BUILD=$(BUILD)/deb PACKAGE_FOLDER=$(BUILD)

test:
	$(PROVIDE) build test
	+@$(AGAIN) check SUITES='$(filter-out $(ONLY_SANITIZED),$(SUITES))'
	+@$(AGAIN) check BUILD=$(BUILD)/asan SANITIZE=address,undefined,float-cast-overflow
	+@$(AGAIN) check BUILD=$(BUILD)/tsan SANITIZE=thread SUITES='$(THREADED_SUITES)'

test-games:
	$(PROVIDE) build test games client
	+@$(AGAIN) check SUITES='$(GAME_SUITES)'

test-zeroad:
	$(PROVIDE) build test zeroad
	+@$(AGAIN) check SUITES=$(ZEROAD_SUITE)

test-slurm:
	$(PROVIDE) build test games slurm
	+@$(AGAIN) check SUITES=$(SLURM_SUITE)

test-browser:
	$(PROVIDE) build run node browser
	+@$(AGAIN) all $(NODE_MODULES)
	@rm -rf $(BUILD)/browser && mkdir $(BUILD)/browser
	BOTWRIGHT=$(BUILD)/botwright RECORDINGS=$(BUILD)/browser \
	    node --test --test-concurrency=2 --test-reporter=spec tests/browser/inspector.test.mjs tests/browser/firefox.test.mjs

test-python:
	$(PROVIDE) build games
	+@$(AGAIN) check-python

test-latest:
	$(PROVIDE) build test
	+@$(AGAIN) check-latest

test-install:
	$(PROVIDE) build deb install
	+@$(AGAIN) all
	@bash tests/install/run.sh $(BUILD)

FRESH ?= $(BUILD)/fresh
test-fresh:
	$(PROVIDE) fresh
	@sh mk/fresh.sh '$(FRESH)' 'make run' 'make test'

# Makes the tapes that stand in for 0 A.D. in `make test` anew.
record-zeroad:
	$(PROVIDE) build test zeroad
	+@RECORD_ZEROAD=1 CK_RUN_SUITE=tape_test.c $(AGAIN) check SUITES=tests/connectors/zeroad

conformance:
	$(PROVIDE) build
	+@$(AGAIN) all $(BUILD)/conformance/gem
	@sh mk/with_corpus.sh scxml-w3c/index.tsv sh mk/conformance.sh $(BUILD)/botwright '$(CORPUS)/scxml-w3c'
	@sh mk/with_corpus.sh gem/README.md $(BUILD)/conformance/gem '$(CORPUS)/gem' $(BUILD)/conformance

# It looks inside the reader, whose names the library hides.
$(BUILD)/conformance/gem: $(call objects,tests/conformance) $(FORMAT_OBJECTS) $(FSM_OBJECTS)
	$(call say,LINK,$@) $(LINK) $^ $(LIBS) -o $@

fuzz:
	$(PROVIDE) build test fuzz
	+@$(AGAIN) --keep-going run-fuzzers $(FUZZ_BUILD)

bench:
	$(PROVIDE) build node bench
	+@$(AGAIN) run-benchmarks

bench-reach:
	$(PROVIDE) build games
	+@$(AGAIN) $(BUILD)/bench/reach
	@$(BUILD)/bench/reach -v $(MAPS)

bench-real-time:
	$(PROVIDE) build games
	+@$(AGAIN) all $(BUILD)/bench/real_time
	@$(BUILD)/bench/real_time

bench-python:
	$(PROVIDE) build games
	+@$(AGAIN) run-python-benchmark

bench-confine:
	$(PROVIDE) build games
	+@$(AGAIN) all $(BUILD)/bench/confine
	@$(BUILD)/bench/confine

bench-release:
	$(PROVIDE) build release
	+@$(AGAIN) run-release-benchmark

soak:
	$(PROVIDE) build games
	+@$(AGAIN) all $(BUILD)/bench/soak
	@$(BUILD)/bench/soak

lint:
	$(PROVIDE) build test lint node bench
	+@$(AGAIN) run-linters

.PHONY: reference
reference:
	$(PROVIDE) reference
	@mkdir -p $(BUILD) && BUILD=$(BUILD) doxygen mk/Doxyfile && echo $(BUILD)/reference/files.html

format:
	$(PROVIDE) lint
	@clang-format -i $(ALL_CODE)

clean:
	rm -rf $(BUILD)
