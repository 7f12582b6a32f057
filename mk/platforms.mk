# The engine alone, built by CMake for each platform and run here under Wine, Node and qemu.
#
#     make test-platforms PLATFORMS='windows wasm'      just these, beside Linux

.PHONY: test-platforms
test-platforms:
	@INSTALL_PACKAGES=$(INSTALL_PACKAGES) sh mk/packages.sh install platforms
	@bash tests/platforms/run.sh $(BUILD)/platforms $(PLATFORMS)
