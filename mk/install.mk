# Installing, and the Debian package. mk/install.sh says what goes where.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

# A change that makes old plug-ins misread a structure does the same to old programs.
SOVERSION := $(shell sed -n 's/.*define BOT_INTERFACE_VERSION //p' bot/include/botwright/bot/definition.h)

# They have a folder of their own, so that -Lbuild goes on finding the static ones.
shared = $(patsubst %,$(BUILD)/shared/lib%.so.$(SOVERSION),$1)

$(call shared,botwright-fsm): $(BUILD)/parts/fsm.o
$(call shared,botwright-formats): $(BUILD)/parts/formats.o $(call shared,botwright-fsm)
$(call shared,botwright): $(BOT_PARTS) $(call shared,botwright-fsm)

# Each finds the others beside it: a program's own run path does not reach that far.
$(call shared,%): mk/install.mk
	$(call say,LINK,$@) $(LINK) -shared -Wl,-soname,$(@F),-rpath,'$$ORIGIN',--as-needed,-z,defs \
	    $(filter-out %.mk,$^) $(LIBS_$*) -o $@

$(BUILD)/botwright.1: mk/man_page.sh $(BUILD)/botwright
	$(call say,GEN,$@) sh $^ >$@

# Made with the rest, so that `sudo make install` leaves nothing of root's in the build folder.
INSTALLED := $(call shared,botwright botwright-fsm botwright-formats) $(BUILD)/botwright.1
all: $(if $(SANITIZE)$(COVERAGE),,$(INSTALLED))

# Paths reach the scripts in the environment, where they need no quoting.
INSTALLERS := install-files uninstall package
.PHONY: $(INSTALLERS)
$(foreach name,DESTDIR PREFIX LIBDIR BUILD VERSION SOVERSION LIBRARY_NAMES BOTS BOT_FILES \
    $(LIBRARY_NAMES:%=LIBS_%),$(eval $(INSTALLERS): export $(subst -,_,$(name)) := $$($(name))))

install-files: all $(INSTALLED)
	@sh mk/install.sh install

uninstall:
	@sh mk/install.sh uninstall

package: all $(INSTALLED)
	@sh mk/deb.sh
