// A Duktape heap with a cap on its memory, and the crossing between its strings and C's.
//
// Whatever takes a duk_context may throw, and so runs only under duk_safe_call(). The value stack
// is the arena for all passing texts: a throw frees them.
#ifndef FSM_FORMATS_SCXML_RUNTIME_HEAP_H
#define FSM_FORMATS_SCXML_RUNTIME_HEAP_H

#include <duktape.h>

#include <stdbool.h>
#include <stdint.h>

#define HEAP_MAX_MIB 256
#define HEAP_STACK_ROOM 64 ///< Values that a function may push without asking.

struct heap {
    duk_context *js;
    size_t size;
    size_t refusals; ///< Of memory, so far. They tell a lack of it from a script's own fault.
    /// Units of work done by the running script: see compile.h. A KiB of memory counts as one too,
    /// since a loop that adds to a text copies all of it each time.
    uint64_t work;
    bool is_overworked; ///< A script has been stopped for that, and nobody has been told yet.
    void *owner;
    char *reserve; ///< Only while it is being opened.
    size_t reserve_used;
    void *builtins; ///< The first global object: the prototype of every session's.
    void *decoder, *encoder;
};

/// The heap must not move. False when out of memory.
bool heap_open(struct heap *heap, void *owner);
void heap_close(struct heap *heap);
struct heap *heap_of(duk_context *js);

/// Pops an object and keeps it from the collector. Returns it as duk_push_heapptr() takes it.
void *heap_keep(duk_context *js);
/// Undoes heap_keep(). NULL is ignored. It does not throw.
void heap_release(duk_context *js, void *kept);

/// Pushes UTF-8 as a string, with U+FFFD for any bad bytes. NULL becomes undefined.
void heap_push_text(duk_context *js, const char *text);

/// Turns the top value into UTF-8, which lasts while it stays there and is no longer for scripts.
const char *heap_to_text(duk_context *js);

/// Sets a property of the top object to a text.
void heap_put_text(duk_context *js, const char *key, const char *text);

/// Pops a value onto the end of an array.
void heap_append(duk_context *js, duk_idx_t array);

_Noreturn void heap_throw(duk_context *js, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/// Returns `allocated`, or throws if it is NULL.
void *heap_require(duk_context *js, void *allocated);

#endif
