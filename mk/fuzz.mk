# Fuzzing. Each tests/fuzz/NAME_fuzz.c is a target; docs/fuzzing.md says how to use them.

FUZZERS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(sort $(wildcard tests/fuzz/*_fuzz.c)))
FUZZ_SECONDS ?= 300
FUZZ_CC ?= clang
FUZZ_BUILD = BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' \
    SANITIZE=fuzzer-no-link,address,undefined,float-cast-overflow
FUZZ_LIMITS = -max_total_time=$(FUZZ_SECONDS) -max_len=65536 -len_control=100 -timeout=20 \
    -malloc_limit_mb=512

# The targets make their seeds with what other suites write their inputs with.
SEED_WRITERS := $(patsubst %,$(BUILD)/obj/tests/%.o,fsm/random_machine \
    connectors/openarena/map connectors/openarena/mock)

# tests/fuzz has its own of these, in place of the network, the clock and the game's archives.
STOOD_IN_FOR := connect poll send recv clock_now http_client_ask oa_archives_open oa_archives_read
wrapped = $(foreach name,$1,-Xlinker --wrap=$(name))

FUZZ_SUITE := $(BUILD)/suites/tests/fuzz/run
$(FUZZ_SUITE): $(SEED_WRITERS)
$(FUZZ_SUITE): CHECK_LIBS += $(BUILD)/libsupport.a $(call wrapped,$(STOOD_IN_FOR))

$(BUILD)/fuzzer: $(filter-out %_test.o,$(call objects,tests/fuzz tests/fuzz/libfuzzer)) \
        $(SEED_WRITERS) $(HOST_OBJECTS) $(BUILD)/libsupport.a
	$(call say,LINK,$@) $(LINK) -fsanitize=fuzzer $^ $(CHECK_LIBS) $(LIBS) \
	    $(call wrapped,$(STOOD_IN_FOR) _mark_point) -o $@

# A target's folder keeps what libFuzzer has learnt, so that the next run goes on from there.
.PHONY: run-fuzzers
run-fuzzers: $(FUZZERS:%=$(BUILD)/targets/%/log)
$(BUILD)/targets/%/log: tests/fuzz/%_fuzz.c $(BUILD)/fuzzer $(FUZZ_SUITE) always
	$(call say,FUZZ,$*) mkdir -p $(@D)/seeds $(@D)/learnt
	@FUZZ_FOLDER=$(BUILD)/targets CK_RUN_CASE=$* $(FUZZ_SUITE) >$@ 2>&1 && \
	    FUZZER=$* $(BUILD)/fuzzer $(FUZZ_LIMITS) $(FUZZ_FLAGS) -dict=$(@D)/words \
	        -artifact_prefix=$(@D)/ $(@D)/learnt $(@D)/seeds >$@ 2>&1 || \
	    { grep -v '^#[0-9]' $@; exit 1; }
	@sed -n 's/^#\([0-9]*\).DONE *cov: \([0-9]*\).*/$*: no finding in \1 runs; \2 edges/p' $@
.PRECIOUS: $(BUILD)/targets/%/log
