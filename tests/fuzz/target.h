// A fuzz target: one parser, what is done with its results, and the inputs to start from.
//
// Two programs link the targets. seeds_test.c runs each over its seeds, and saves them if asked to;
// libfuzzer/entry.c hands one of them to libFuzzer.
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct fuzz_input {
    const uint8_t *bytes;
    size_t size;
};

struct fuzz_target {
    const char *name;
    /// Parses an input and uses the result. True if there was one to use.
    bool (*run)(struct fuzz_input input);
    /// Passes each seed to `keep`. `run` must accept them all.
    void (*sow)(void (*keep)(struct fuzz_input seed));
    const char *files; ///< More such seeds: patterns of paths, with blanks between them.
    const char *extra; ///< A pattern within $CORPUS, for seeds that only libFuzzer gets.
    const char *words; ///< The dictionary, with blanks between its words.
    struct fuzz_target *next;
};

extern struct fuzz_target *fuzz_targets;

/// Defines the target of a file, which is NAME_fuzz.c.
#define FUZZ_TARGET(name, ...)                                   \
    __attribute__((constructor(101))) static void enlist(void)   \
    {                                                            \
        static struct fuzz_target target = {#name, __VA_ARGS__}; \
        target.next = fuzz_targets;                              \
        fuzz_targets = &target;                                  \
    }

/// NULL if there is none of that name.
const struct fuzz_target *fuzz_find(const char *name);

/// Makes a finding of a broken promise, which no sanitizer would notice.
#define FUZZ_REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(#promise, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *promise, const char *file, int line);

/// Defines what is called in place of a function that mk/fuzz.mk lists in STOOD_IN_FOR.
#define STAND_IN(result, name, parameters) \
    result __wrap_##name parameters;       \
    result __wrap_##name parameters

/// Declares the function itself, as __real_NAME.
#define REAL(result, name, parameters) result __real_##name parameters

struct fuzz_input fuzz_text(const char *text);

/// A copy with a terminator. The caller frees it.
char *fuzz_string(struct fuzz_input input);

/// A block of exactly the input's size, so that ASan sees a read beyond it. The caller frees it.
void *fuzz_copy(struct fuzz_input input);

/// Cuts `size` bytes off the front of an input, or all that is left.
struct fuzz_input fuzz_take(struct fuzz_input *input, size_t size);

/// Cuts off what comes before the next `separator`, or all that is left, and drops the separator.
struct fuzz_input fuzz_take_until(struct fuzz_input *input, const char *separator);

/// The path of a file in memory that holds the input until the next call.
const char *fuzz_file(struct fuzz_input input);

/// A stream for what nobody is going to read.
FILE *fuzz_sink(void);

#endif
