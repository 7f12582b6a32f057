# Line coverage by the suites of `make test`, with gcc's gcov and gcovr.
#
#     make check SUITES=tests/fsm BUILD=build/coverage COVERAGE=yes     adds a suite to the counts
#     make coverage-report                                              sums them up again

MEASURED := base fsm os bot connectors arena lab cli
COVERAGE_FLOORS := fsm=95 overall=85
COVERED := $(BUILD)/coverage

# Counts of earlier runs, and notes on sources that have gone.
STALE_COUNTS = $(filter-out $(ALL_CODE:%.c=$(COVERED)/obj/%.gcno), \
    $(shell find $(COVERED) -name '*.gcda' -o -name '*.gcno' 2>/dev/null))

.PHONY: coverage coverage-report
coverage:
	$(PROVIDE) build test coverage
	@rm -f $(STALE_COUNTS)
	+@$(AGAIN) check BUILD=$(COVERED) COVERAGE=yes
	+@$(AGAIN) coverage-report

coverage-report:
	@mkdir -p $(COVERED)/html
	@gcovr --root . $(MEASURED:%=--filter %/) $(COVERED)/obj \
	    --html-details $(COVERED)/html/index.html --csv $(COVERED)/lines.csv
	@echo "Line by line: $(COVERED)/html/index.html"
	@awk -v folders='$(MEASURED)' -v floors='$(COVERAGE_FLOORS)' -f mk/coverage.awk $(COVERED)/lines.csv

ifdef COVERAGE
$(foreach folder,$(MEASURED),$(BUILD)/obj/$(folder)/%.o): private COMPILE += \
    --coverage -fprofile-update=atomic -Og -g0

# A child that ends with _exit(), as a tournament's workers do, writes its counts first.
EXIT_HOOK := $(BUILD)/obj/tests/coverage/exit.o
override LDFLAGS += $(EXIT_HOOK) -Wl,--wrap=_exit --coverage
$(FSM_OBJECTS) $(call objects,$(EXAMPLES)): | $(EXIT_HOOK)

# Tests link programs of their own with the libraries, which now need gcov's. So they find this cc.
$(SUITES:%=$(BUILD)/suites/%/log): $(BUILD)/bin/cc
$(BUILD)/suites/%/log: private export PATH := $(abspath $(BUILD)/bin):$(PATH)
$(BUILD)/bin/cc:
	$(call say,GEN,$@) printf '#!/bin/sh\nexec gcc "$$@" -lgcov\n' >$@ && chmod +x $@
endif
