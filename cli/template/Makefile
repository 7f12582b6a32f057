# make test    build and run the tests: every *_test.c
# make run     play a game minute: every other *.c is the bot. ARGS='--watch' adds options
# make clean

BOTWRIGHT ?= @COMMAND@
CFLAGS ?= -O2 -g -Wall

# The command knows where its libraries are.
FRAMEWORK = $(shell home=$$($(BOTWRIGHT) --home) && \
    PKG_CONFIG_PATH="$$home/pkgconfig:$$PKG_CONFIG_PATH" \
    pkg-config --cflags --libs botwright-check botwright-formats)
MISSING = $(error The tests need the command $(BOTWRIGHT), built where Check is installed)

.PHONY: test run clean

test:
	@mkdir -p build
	$(CC) $(CFLAGS) $(LDFLAGS) $(wildcard *.c) $(or $(FRAMEWORK),$(MISSING)) -o build/tests
	build/tests

run:
	$(BOTWRIGHT) run . --seconds 60 $(ARGS)

clean:
	rm -rf build
