# The plain suites, with conda-forge's newest compiler and libraries. Any warning is an error.
# Delete $(LATEST) to move on to newer ones.

LATEST := $(BUILD)/latest
LATEST_ENV := $(abspath $(LATEST))/env

# The readers are written for Lua 5.4. The C library must be no newer than the machine's.
LATEST_PACKAGES := gcc sysroot_linux-64=2.34 pkg-config libcurl jansson libmicrohttpd libzip nettle \
    zlib isa-l lua=5.4 libxml2-devel libsqlite libseccomp check

# conda-forge has no Duktape, so the machine's is linked in. Lua gets the name that Debian gives it.
duktape_in = $(shell pkg-config --variable=$1 duktape)
$(LATEST_ENV)/lib/pkgconfig/lua5.4.pc: mk/latest.mk
	rm -rf $(LATEST)
	micromamba create -q -y -p $(LATEST_ENV) -c conda-forge $(LATEST_PACKAGES)
	ln -s $(call duktape_in,includedir)/duk*.h $(LATEST_ENV)/include
	ln -s $(call duktape_in,libdir)/libduktape.so* $(LATEST_ENV)/lib
	ln -s $(call duktape_in,pcfiledir)/duktape.pc $(@D)
	cp $(@D)/lua.pc $@

# By PATH, the tests that compile a bot get the same compiler.
.PHONY: check-latest
check-latest: $(LATEST_ENV)/lib/pkgconfig/lua5.4.pc
	+@export PATH='$(LATEST_ENV)/bin':"$$PATH" && cc --version | head -n 1 && \
	    for name in $(PACKAGES); do echo "$$name $$(pkg-config --modversion $$name)"; done && \
	    $(MAKE) check BUILD=$(LATEST) CC=cc WARNINGS='$(WARNINGS) -Werror'
