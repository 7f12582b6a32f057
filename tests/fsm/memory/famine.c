#define _GNU_SOURCE // RTLD_NEXT
#include "tests/fsm/memory/famine.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_FEW 8

// ASan calls these while it starts, before it can check anything.
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define INTERPOSED UNCHECKED __attribute__((visibility("default")))

// The functions that ours stand in front of: the sanitizer's if there is one, or else glibc's.
void *__interceptor_malloc(size_t size) __attribute__((weak));
void *__interceptor_calloc(size_t count, size_t size) __attribute__((weak));
void *__interceptor_realloc(void *block, size_t size) __attribute__((weak));
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
int __interceptor_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *)
    __attribute__((weak));
#define NEXT(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

static _Thread_local struct famine {
    size_t demand;
    bool is_on;
    size_t start; ///< The demand at the first that fails.
    size_t size;  ///< Of that one.
    enum hardship hardship;
    bool is_sparing;
} famine;

UNCHECKED static bool is_refused(size_t size)
{
    if (famine.is_sparing) {
        return false;
    }
    size_t number = famine.demand++;
    if (!famine.is_on || number < famine.start) {
        return false;
    }
    famine.size = number == famine.start ? size : famine.size;
    if (number == famine.start || famine.hardship == EVERYTHING ||
        (famine.hardship == THAT_SIZE && size == famine.size)) {
        errno = ENOMEM;
        return true;
    }
    return false;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved
INTERPOSED void *malloc(size_t size)
{
    return is_refused(size) ? NULL : NEXT(malloc)(size);
}

INTERPOSED void *calloc(size_t count, size_t size)
{
    return is_refused(count * size) ? NULL : NEXT(calloc)(count, size);
}

INTERPOSED void *realloc(void *block, size_t size)
{
    return size && is_refused(size) ? NULL : NEXT(realloc)(block, size);
}

/// ASan's does not go through malloc().
INTERPOSED char *strdup(const char *text)
{
    char *copy = malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

INTERPOSED int pthread_create(pthread_t *thread, const pthread_attr_t *settings,
                              void *(*run)(void *), void *user)
{
    __typeof__(pthread_create) *next = __interceptor_pthread_create;
    next = next ? next : (__typeof__(next))dlsym(RTLD_NEXT, "pthread_create");
    return is_refused(0) ? EAGAIN : next(thread, settings, run, user);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void famine_spare(bool on)
{
    famine.is_sparing = on;
}

size_t famine_demand(void)
{
    return famine.demand;
}

void story_add(struct story *story, const char *format, ...)
{
    size_t used = strlen(story->text);
    va_list args;
    va_start(args, format);
    vsnprintf(story->text + used, sizeof story->text - used, format, args);
    va_end(args);
}

void story_add_bytes(struct story *story, const void *bytes, size_t size)
{
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 16777619;
    }
    story_add(story, "%zu bytes %08x;", size, hash);
}

void story_add_fault(const fsm_fault *fault, void *story)
{
    story_add(story, "%u: %s;", fault->place.line, fault->text);
}

void story_add_image(struct story *story, const fsm_machine *machine)
{
    size_t size;
    const void *image = fsm_machine_image(machine, &size);
    story_add_bytes(story, image, size);
}

void story_add_states(struct story *story, const fsm_exec *exec)
{
    char states[200];
    fsm_exec_describe(exec, states, sizeof states);
    story_add(story, "%s;", states);
}

const char *starve_by(enum hardship hardship, size_t stride, job *work, const void *subject,
                      fsm_status expected)
{
    static struct story whole;
    whole = (struct story){0};
    fsm_status status = work(subject, &whole);
    ck_assert_msg(status == expected, "with memory to spare it gives %d: %s", status, whole.text);
    ck_assert_uint_lt(strlen(whole.text), sizeof whole.text - 1);

    stride = getenv("THOROUGH") ? 1 : stride;
    size_t refusals = 0;
    bool has_struck = true;
    for (size_t spared = 0; has_struck; spared += spared < FIRST_FEW ? 1 : stride) {
        struct story story = {0};
        famine = (struct famine){.is_on = true, .start = spared, .hardship = hardship};
        status = work(subject, &story);
        famine.is_on = false;
        has_struck = famine.demand > famine.start;
        if (has_struck && status == FSM_ERROR_MEMORY) {
            refusals++;
        } else if (status != expected || strcmp(story.text, whole.text) != 0) {
            ck_abort_msg("hardship %d after %zu allocations gives %d: %.900s\nand not %d: %.900s",
                         hardship, spared, status, story.text, expected, whole.text);
        }
    }
    ck_assert_uint_gt(refusals, 0);
    return whole.text;
}

const char *starve(job *work, const void *subject, fsm_status expected)
{
    starve_by(NOTHING_MORE, 1, work, subject, expected);
    return starve_by(EVERYTHING, 1, work, subject, expected);
}
