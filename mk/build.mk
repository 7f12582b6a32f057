# The libraries, the command and the example bots.

sources = $(sort $(wildcard $(foreach folder,$1,$(folder)/*.c)))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$1))
folders = $(patsubst %/,%,$(sort $(dir $(wildcard $1))))

VERSION := $(shell sed -n 's/.*BOTWRIGHT_VERSION "\(.*\)"/\1/p' lab/common/version.h)

GAME_PACKAGES := libcurl jansson libmicrohttpd libzip nettle zlib libisal
FORMAT_PACKAGES := lua5.4 libxml-2.0 duktape
PACKAGES := $(GAME_PACKAGES) $(FORMAT_PACKAGES) sqlite3 libseccomp
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
LIBS := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -pthread -ldl -lm

# What each library links.
LIBS_botwright-fsm := -pthread
LIBS_botwright-formats = $(shell pkg-config --libs $(FORMAT_PACKAGES)) -lm
LIBS_botwright = $(shell pkg-config --libs $(GAME_PACKAGES)) -pthread -ldl -lm

# A room sees the public headers of only those rooms that it may use.
INCLUDES_fsm := -Ifsm/include
INCLUDES_base :=
INCLUDES_arena :=
INCLUDES_os :=
INCLUDES_bot := $(INCLUDES_fsm) -Ibot/include
INCLUDES_examples := $(INCLUDES_bot) -Iconnectors/include
INCLUDES_python := $(INCLUDES_bot) -Iconnectors/include -Ilab/include
INCLUDES_all := $(INCLUDES_python) $(PACKAGE_CFLAGS)
room = $(firstword $(subst /, ,$1))
includes = $(INCLUDES_$(if $(filter base fsm arena os bot examples python,$(call room,$1)),$(call room,$1),all)) \
    $(if $(filter fsm/formats/%,$1),$(PACKAGE_CFLAGS))

# Without contraction, a seeded game comes out the same on processors that can fuse a multiply-add.
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -iquote . -iquote $(BUILD)/embedded -ffp-contract=off
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
    -Wno-format-nonliteral -Wno-missing-field-initializers
SANITIZER := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
    -fno-omit-frame-pointer $(if $(filter thread,$(SANITIZE)),-Og,-O1) -g1)
# GCC for x86 would copy and clear a view with instructions that take longer to start than a call.
CALLED_COPIES := -mstringop-strategy=libcall
TUNING := -fno-math-errno -fno-semantic-interposition \
    $(shell $(CC) $(CALLED_COPIES) -fsyntax-only -xc /dev/null 2>/dev/null && echo $(CALLED_COPIES))
# Some distributions' flags ask for LTO, whose objects cannot have their names made local.
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fvisibility=hidden $(TUNING) \
    $(CPPFLAGS) $(CFLAGS) -fno-lto $(SANITIZER)
LINK = $(CC) $(CFLAGS) $(SANITIZER) $(LDFLAGS)
say = @$(if $(V),set -x;,printf '  %-6s %s\n' '$1' '$2';) mkdir -p $(@D);

BASE_OBJECTS := $(call objects,base)
FSM_OBJECTS := $(call objects,$(addprefix fsm/,base machine builder exec crowd))
FORMAT_OBJECTS := $(call objects,fsm/formats $(call folders,fsm/formats/*/*.c fsm/formats/*/*/*.c))
GAME_OBJECTS := $(call objects,arena connectors \
    $(filter-out %/preload,$(call folders,connectors/*/*.c connectors/*/*/*.c)))
CLIENT_OBJECTS := $(call objects,bot $(addprefix bot/,client senses orders units team navigation toolbox))
BOT_OBJECTS := $(CLIENT_OBJECTS) $(call objects,os bot/wire bot/recording) $(GAME_OBJECTS)
LAB_OBJECTS := $(call objects,os/sandbox $(call folders,lab/*/*.c))
CLI_OBJECTS := $(call objects,cli $(filter-out cli/template,$(call folders,cli/*/*.c)))
LIBRARY_NAMES := botwright botwright-fsm botwright-formats \
    $(shell pkg-config --exists check 2>/dev/null && echo botwright-check)
LIBRARIES := $(LIBRARY_NAMES:%=$(BUILD)/lib%.a) $(LIBRARY_NAMES:%=$(BUILD)/pkgconfig/%.pc)

# examples/00-follower becomes the plug-in bots/follower.so. One with a main.c becomes a program:
# examples/02-player is examples/player.
PROGRAM_EXAMPLES := $(call folders,examples/*/main.c)
EXAMPLES := $(filter-out $(PROGRAM_EXAMPLES),$(call folders,examples/*/*.c))
example_name = $(word 2,$(subst -, ,$(notdir $1)))
BOTS := $(foreach example,$(EXAMPLES),$(BUILD)/bots/$(call example_name,$(example)).so)
PROGRAMS := $(foreach example,$(PROGRAM_EXAMPLES),$(BUILD)/examples/$(call example_name,$(example)))

# An example's machine file lies beside its plug-in, as a link so that edits reach a running bot.
BOT_FILES := $(addprefix $(BUILD)/bots/,$(notdir $(wildcard examples/*/*.fsm)))

# The public headers in one tree, for bots built outside this one.
PUBLIC_HEADERS := $(wildcard $(foreach dir,fsm bot connectors lab, \
    $(dir)/include/botwright/*.h $(dir)/include/botwright/*/*.h))
STAGED_HEADERS := $(foreach h,$(PUBLIC_HEADERS),$(BUILD)/$(patsubst $(call room,$h)/%,%,$h))

# Source embeds a file as a list of bytes: #include "arena/maps/yard.map.inc".
EMBEDDED := $(patsubst %,$(BUILD)/embedded/%.inc,$(wildcard arena/maps/*.map lab/machine/chart_support.h))
EMBEDDED += $(patsubst %,$(BUILD)/embedded/%.inc,$(wildcard cli/template/*))
PAGE := lab/inspector/page
EMBEDDED += $(patsubst %,$(BUILD)/embedded/$(PAGE)/%.inc,index.html style.css scripts)
EMBEDDED += $(BUILD)/embedded/connectors/openarena/server/preload.so.inc
embed = od -An -v -tu1 $1 | sed 's/[0-9][0-9]*/&,/g' >$@

LAB_LIBRARY := $(BUILD)/libbotwright-lab.so

all: $(BUILD)/botwright $(LAB_LIBRARY) $(BOTS) $(BOT_FILES) $(PROGRAMS) $(LIBRARIES) $(STAGED_HEADERS)
	@:

.PHONY: build-packages
build-packages:
	@sh mk/packages.sh check build

$(BUILD)/obj/%.o: %.c mk/build.mk | build-packages $(EMBEDDED)
	$(call say,CC,$<) $(COMPILE) $(call includes,$<) $(DEFINES) -MMD -MP -c $< -o $@

$(BUILD)/embedded/%.inc: %
	$(call say,EMBED,$<) $(call embed,$<)

# The page's scripts are one text, in the order of their names. The folder tells when one has gone.
$(BUILD)/embedded/$(PAGE)/scripts.inc: $(sort $(wildcard $(PAGE)/*.js)) $(PAGE)
	$(call say,EMBED,$(PAGE)/*.js) $(call embed,$(filter %.js,$^))

# The library that puts OpenArena's server in lockstep is embedded in ours. It runs inside that
# server, which has no sanitizers.
PRELOAD := $(BUILD)/embedded/connectors/openarena/server/preload.so
$(PRELOAD).inc: $(call sources,connectors/openarena/server/preload) connectors/openarena/server/lockstep_batch.h \
        base/random.h mk/build.mk | build-packages
	$(call say,CC,$<) $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fvisibility=hidden $(CPPFLAGS) -O2 \
	    -shared -s $(filter %.c,$^) -o $(PRELOAD) && $(call embed,$(PRELOAD))

$(BUILD)/include/%.h: $$(wildcard $$(addsuffix /include/$$*.h,fsm bot connectors lab))
	@mkdir -p $(@D) && cp $< $@

# A part of a library is one object with its private names made local, so that they cannot clash
# with a user's. A program that joins no game leaves out that part, and libcurl and jansson with it;
# one that has no recordings leaves out zlib and ISA-L.
BOT_PARTS := $(addprefix $(BUILD)/parts/,bot.o recording.o games.o)
$(BUILD)/parts/fsm.o: $(FSM_OBJECTS)
$(BUILD)/parts/formats.o: $(FORMAT_OBJECTS)
$(BUILD)/parts/bot.o: $(CLIENT_OBJECTS)
$(BUILD)/parts/recording.o: $(filter-out %/decode.o,$(call objects,bot/recording bot/wire os)) \
    $(BASE_OBJECTS)
$(BUILD)/parts/games.o: $(GAME_OBJECTS) $(call objects,bot/wire os) $(BASE_OBJECTS) \
    $(addprefix $(BUILD)/obj/bot/,senses/perception.o senses/hearing.o senses/fog_of_war.o \
        orders/turn_limits.o)
$(BUILD)/parts/fsm-kit.o: $(filter-out %/main.o,$(call objects,fsm/check))
$(BUILD)/parts/bot-kit.o: $(filter-out %/moment.o,$(call objects,bot/check)) $(BUILD)/obj/fsm/check/rig_common.o
$(BUILD)/parts/%.o:
	$(call say,LINK,$@) $(LD) -r $^ -o $@ && objcopy --localize-hidden $@

$(BUILD)/libbotwright-fsm.a: $(BUILD)/parts/fsm.o
$(BUILD)/libbotwright-formats.a: $(BUILD)/parts/formats.o
$(BUILD)/libbotwright.a: $(BOT_PARTS)
$(BUILD)/libbotwright-check.a: $(addprefix $(BUILD)/,parts/fsm-kit.o parts/bot-kit.o \
    obj/fsm/check/main.o obj/bot/check/moment.o)
$(BUILD)/%.a:
	$(call say,AR,$@) rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/pkgconfig/%.pc: mk/pkgconfig.sh mk/build.mk lab/common/version.h | build-packages
	$(call say,GEN,$@) sh $< $* $(VERSION) '$(LIBS_$*)' >$@

# Plug-ins find the whole public API in the command, so it takes every object and exports them.
# Its own imports are bound as it starts, or each game's worker would look them up anew.
HOST_OBJECTS := $(LAB_OBJECTS) $(BOT_OBJECTS) $(BUILD)/parts/formats.o $(FSM_OBJECTS) $(BASE_OBJECTS)
$(BUILD)/botwright: $(CLI_OBJECTS) $(HOST_OBJECTS)
	$(call say,LINK,$@) $(LINK) -rdynamic -Wl,-z,now $^ $(LIBS) -o $@

$(LAB_LIBRARY): $(filter-out %/cli/main.o,$(CLI_OBJECTS)) $(HOST_OBJECTS)
	$(call say,LINK,$@) $(LINK) -shared -Wl,-soname,$(@F),-Bsymbolic-functions $^ $(LIBS) -o $@

$(BUILD)/bots/%.so: $$(call objects,$$(wildcard examples/*-$$*))
	$(call say,LINK,$@) $(LINK) -shared $^ -lm -o $@

# A program has a machine of its own name, compiled to C, and links the engine alone.
$(BUILD)/generated/%.c: $$(wildcard examples/*/$$*.scxml examples/*/$$*.def) $(BUILD)/botwright
	$(call say,GEN,$<) $(BUILD)/botwright gen $< -o $@

$(BUILD)/examples/%: $$(call objects,$$(wildcard examples/*-$$*)) $(BUILD)/generated/%.c \
        $(BUILD)/libbotwright-fsm.a
	$(call say,LINK,$@) $(COMPILE) $(INCLUDES_fsm) $(LDFLAGS) $^ -o $@

$(BOT_FILES): $$(wildcard examples/*/$$(@F))
	@mkdir -p $(@D) && ln -sfr $< $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
