# Linters on all code, and the compiler's strict warnings on all but the tests.
#
#     make run-linters LINTED='fsm/exec/exec.c fsm/builder/builder.c'      just these

ALL_CODE := $(shell find $(wildcard base fsm os bot connectors arena lab cli python examples tests bench docs) \
    -name '*.[ch]' -o -name '*.cpp' | sort)
LINTED ?= $(ALL_CODE) javascript
# How far clang-tidy's analyser follows each function. Its own default, 225000, takes three times as
# long over the whole. Tests, which run in a straight line, get less.
ANALYSER_NODES ?= 10000
is_test = $(filter tests/% %_test.c,$1)
ANALYSER = -Xclang -analyzer-config -Xclang max-nodes=$(if $(call is_test,$<),1000,$(ANALYSER_NODES))

.PHONY: run-linters lint-format lint-arrows lint-javascript lint-python
run-linters: lint-format lint-arrows $(addprefix lint-,$(filter javascript,$(LINTED))) \
    $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c %.cpp $(PUBLIC_HEADERS),$(LINTED)))

lint-javascript: $(NODE_MODULES)
	@node_modules/.bin/eslint . && node_modules/.bin/tsc

lint-arrows:
	@sh mk/arrows.sh

lint-format:
	@clang-format --dry-run --Werror $(filter-out javascript,$(LINTED)) </dev/null

$(BUILD)/lint/%.c.ok: %.c .clang-tidy mk/lint.mk | $(EMBEDDED)
	$(call say,LINT,$<) $(COMPILE) $(call includes,$<) $(TEST_DEFINES) \
	    $(if $(call is_test,$<),-E -o /dev/null,-fsyntax-only -Wconversion -Werror) \
	    -MMD -MP -MF $@.d -MT $@ $<
	@clang-tidy --quiet $< -- $(ANALYSER) $(LANGUAGE) $(call includes,$<) $(TEST_DEFINES) \
	    $(if $(call is_test,$<),,$(WARNINGS)) 2>$@ || { cat $@; exit 1; }

$(BUILD)/lint/%.cpp.ok: %.cpp .clang-tidy $(PEER_BUILD)/player_chart.cpp
	$(call say,LINT,$<) clang-tidy --quiet $< -- $(ANALYSER) $(PEER_FLAGS) 2>$@ || { cat $@; exit 1; }

# A public header compiles alone, as C and as C++.
$(BUILD)/lint/%.h.ok: %.h $(PUBLIC_HEADERS)
	$(call say,LINT,$<) for language in 'c -std=c11' 'c++ -std=c++11'; do \
	    echo '#include "$<"' | $(CC) -x $$language $(call includes,$<) -fsyntax-only \
	        -Wall -Wextra -Wconversion -Wpedantic -Werror - || exit; \
	done; touch $@

-include $(shell find $(BUILD)/lint -name '*.d' 2>/dev/null)
