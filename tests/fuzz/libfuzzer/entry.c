// Gives libFuzzer the target that $FUZZER names.
#include "tests/fuzz/target.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
void __wrap__mark_point(const char *file, int line);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const struct fuzz_target *target;
    if (!target) {
        const char *name = getenv("FUZZER");
        target = name ? fuzz_find(name) : NULL;
    }
    if (!target) {
        fputs("set FUZZER to the name of a target: see docs/fuzzing.md\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    target->run((struct fuzz_input){bytes, size});
    return 0;
}

/// Helpers from other suites use ck_assert(), which reports even success to a runner. Here is none.
void __wrap__mark_point(const char *file, int line)
{
    (void)file, (void)line;
}
