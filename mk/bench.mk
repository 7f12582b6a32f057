# Benchmarks. Each bench/*.c is a program. bench/engine is another, and the only thing that needs
# the libraries that it is compared with.

BENCHMARKS := $(filter-out %/reach %/real_time %/soak %/confine,$(patsubst %.c,$(BUILD)/%,$(call sources,bench)))
$(BUILD)/bench/%: $(BUILD)/obj/bench/%.o $(HOST_OBJECTS)
	$(call say,LINK,$@) $(LINK) -rdynamic $^ $(LIBS) -o $@
$(BUILD)/bench/requests: $(BUILD)/obj/tests/support/meter.o
$(BUILD)/bench/real_time: $(BUILD)/obj/tests/support/openarena.o

PEERS := bench/engine/peers
PEER_BUILD := $(BUILD)/obj/$(PEERS)
PEER_OBJECTS := $(addprefix $(PEER_BUILD)/,msm.o msm_hooks.o qt.o qt_moc.o player_chart.o)
QT_TOOLS ?= /usr/lib/qt6/libexec
PEER_FLAGS = -std=c++17 -DNDEBUG -DBOOST_ALLOW_DEPRECATED_HEADERS -DBOOST_BIND_GLOBAL_PLACEHOLDERS -fPIC -I. -Ifsm/include -I$(PEER_BUILD) \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags Qt6Scxml))

$(PEER_BUILD)/player_chart.cpp: $(PEERS)/player.scxml
	$(call say,GEN,$<) $(QT_TOOLS)/qscxmlc $< --header $(@:.cpp=.h) --impl $@
$(PEER_BUILD)/qt_moc.cpp: $(PEERS)/qt_model.h
	$(call say,GEN,$<) $(QT_TOOLS)/moc -f$< $< -o $@

$(PEER_BUILD)/qt.o: $(PEER_BUILD)/player_chart.cpp
$(PEER_OBJECTS): $(PEER_BUILD)/%.o: $$(firstword $$(wildcard $(PEERS)/$$*.cpp) $(PEER_BUILD)/$$*.cpp) \
        bench/engine/workloads.h bench/engine/hooks.h $(PEERS)/msm.h
	$(call say,CXX,$<) $(CXX) $(PEER_FLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/obj/bench/engine/columns.o: override CFLAGS += -O3

# Against the library itself, as a game would link it.
$(BUILD)/bench-engine: $(call objects,bench/engine) $(PEER_OBJECTS) $(BUILD)/libbotwright-fsm.a
	$(call say,LINK,$@) $(CXX) $(CFLAGS) $^ $(shell pkg-config --libs Qt6Scxml jansson) -pthread -o $@

.PHONY: run-benchmarks
run-benchmarks: all $(BENCHMARKS) $(BUILD)/bench-engine $(NODE_MODULES)
	@echo $(BUILD)/bench-engine; $(BUILD)/bench-engine $(BUILD)/bench.json 'node $(PEERS)/xstate.mjs'
	@for benchmark in $(BENCHMARKS); do echo "$$benchmark"; $$benchmark || exit; done

# `make bench-cma`: the CMA-ES of `botwright tune` beside pycma, which micromamba fetches from
# conda-forge. It takes minutes.
PYCMA ?= $(BUILD)/pycma
$(PYCMA)/bin/python:
	micromamba create -q -y -p $(abspath $(PYCMA)) -c conda-forge cma
$(BUILD)/bench/cma/ours: $(BUILD)/obj/tests/lab/tune/noisy.o

.PHONY: bench-cma
bench-cma: $(BUILD)/bench/cma/ours $(PYCMA)/bin/python
	@OMP_NUM_THREADS=1 $(PYCMA)/bin/python bench/cma/published.py $<

# `make bench-release`: duels and recording beside the last release, which is built from Git's history.
RELEASE := 15d0004
RELEASE_TREE ?= $(BUILD)/release-$(RELEASE)
$(RELEASE_TREE)/build/botwright:
	mkdir -p $(RELEASE_TREE) && git archive $(RELEASE) | tar -x -C $(RELEASE_TREE)
	$(MAKE) -C $(RELEASE_TREE) BUILD=build

.PHONY: run-release-benchmark
run-release-benchmark: all $(RELEASE_TREE)/build/botwright
	@bash bench/release.sh $(BUILD) $(RELEASE_TREE)
