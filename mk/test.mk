# Tests. Each folder of *_test.c files is one program.
#
#     make check SUITES=tests/fsm          one folder, one build, no packages installed
#     make check SUITES=tests/fsm BUILD=build/asan SANITIZE=address,undefined

ALL_SUITES := $(call folders,tests/*/*_test.c tests/*/*/*_test.c examples/*/tests/*_test.c)
ZEROAD_SUITE := tests/games/zeroad
SLURM_SUITE := tests/slurm
GAME_SUITES := $(filter-out $(ZEROAD_SUITE),$(filter tests/games/%,$(ALL_SUITES)))
THREADED_SUITES := tests/fsm/crowd tests/connectors/http tests/connectors/gamebots \
    tests/connectors/zeroad tests/lab/inspector tests/lab/play tests/faults
PLAIN_SUITES := $(filter-out tests/games/% $(SLURM_SUITE),$(ALL_SUITES))
SUITES ?= $(PLAIN_SUITES)
# Patterns for suites that `make test` is to run under the sanitizers alone.
ONLY_SANITIZED ?=

# Outside test data. mk/with_corpus.sh decides what becomes of a test that lacks it.
CORPUS ?= ../shared/corpus
export CORPUS

# Locales with no decimal point, which the sanitizers' builds share with the plain one.
export LOCALES ?= $(BUILD)/locales
TEST_LOCALES := $(patsubst %,$(LOCALES)/%/LC_NUMERIC,de_DE.UTF-8 tr_TR.ISO-8859-9 ps_AF.UTF-8)
$(LOCALES)/%/LC_NUMERIC:
	$(call say,LOCALE,$*) localedef -i $(basename $*) -f $(patsubst .%,%,$(suffix $*)) $(@D)

# A test's time limit is there to end a hang, so it is generous on a slow or busy machine.
export CK_TIMEOUT_MULTIPLIER ?= 3

# Or every command that a test runs would sleep for a second as it ends.
export TSAN_OPTIONS ?= atexit_sleep_ms=0

TEST_DEFINES = -DBUILD_DIR='"$(BUILD)"' -DSANITIZE='"$(SANITIZE)"'
CHECK_LIBS = $(shell pkg-config --libs check)

$(BUILD)/obj/bench/%.o: DEFINES = $(TEST_DEFINES)
# Optimising the tests' own code takes longer than it saves.
$(BUILD)/obj/tests/%.o: DEFINES = $(TEST_DEFINES) -O0
$(BUILD)/libsupport.a: $(call objects,tests/support)

# An example's tests are linked with the example.
suite_objects = $(call objects,$1 $(patsubst %/tests,%,$(filter examples/%,$1)))
$(BUILD)/suites/%/run: $$(call suite_objects,$$*) $(HOST_OBJECTS) \
        $(BUILD)/libsupport.a $(BUILD)/libbotwright-check.a
	$(call say,LINK,$@) $(LINK) -rdynamic $^ $(CHECK_LIBS) $(LIBS) -o $@

$(BUILD)/suites/tests/games/openarena/run: $(BUILD)/obj/tests/lab/inspector/browser.o

# `make test` does not install the games, so its suites must not come to rely on any that are there.
$(PLAIN_SUITES:%=$(BUILD)/suites/%/log): \
    private NO_GAMES := $(foreach name,OPENARENA_DATA OPENARENA_SERVER OPENARENA_CLIENT ZEROAD, \
        BOTWRIGHT_$(name)=/nonexistent)

# A suite's output is held back so that suites run side by side do not mix theirs.
.PHONY: check always
check: $(SUITES:%=$(BUILD)/suites/%/log)
$(BUILD)/suites/%/log: $(BUILD)/suites/%/run all $(TEST_LOCALES) always
	@$(NO_GAMES) $< >$@ 2>&1; status=$$?; \
	    echo "$*$(if $(SANITIZE), ($(SANITIZE)))"; grep -v -e '^Running' -e '^ [a-z_]*_test.c$$' $@; \
	    exit $$status
