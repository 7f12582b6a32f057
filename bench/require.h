// A benchmark stops at its first failure.
#ifndef BENCH_REQUIRE_H
#define BENCH_REQUIRE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(bool is_fine, const char *otherwise)
{
    if (!is_fine) {
        fprintf(stderr, "failed: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

/// For a call that gives a status, of either library, and fills in a variable called `error`.
#define REQUIRE_OK(call) require((call) == 0, error.message)

#endif
