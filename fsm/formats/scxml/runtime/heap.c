// A Duktape heap with a cap on its memory, and converting its strings to and from UTF-8.
#include "fsm/formats/scxml/runtime/heap.h"

#include <botwright/fsm/base.h>

#include <stdlib.h>
#include <string.h>

/// Comes before each block, because Duktape does not say how large one was.
union header {
    size_t size;
    long double alignment;
};

// Duktape overflows the stack if memory runs out while it makes a heap. So we set enough aside for
// that to end well, and give the heap up if any was needed. It takes about a third of this.
#define RESERVE_SIZE ((size_t)512 << 10)

static void free_block(const struct heap *heap, union header *block)
{
    if (!heap->reserve || (uintptr_t)block - (uintptr_t)heap->reserve >= RESERVE_SIZE) {
        free(block);
    }
}

static union header *resize_block(struct heap *heap, union header *block, size_t size)
{
    union header *resized = heap->reserve_used ? NULL : realloc(block, size);
    if (resized || !heap->reserve || size > RESERVE_SIZE - heap->reserve_used) {
        return resized;
    }
    resized = (union header *)(heap->reserve + heap->reserve_used);
    heap->reserve_used += size + -size % sizeof *resized;
    if (block) {
        memcpy(resized, block, block->size < size ? block->size : size);
        free_block(heap, block);
    }
    return resized;
}

static void *resize(void *user, void *block, duk_size_t size)
{
    const size_t cap = (size_t)HEAP_MAX_MIB << 20;
    struct heap *heap = user;
    union header *header = block ? (union header *)block - 1 : NULL;
    size_t others = heap->size - (header ? header->size : 0);
    if (size == 0) {
        heap->size = others;
        free_block(heap, header);
        return NULL;
    }
    size_t total = sizeof *header + size;
    if (size > cap || total > cap - others || !(header = resize_block(heap, header, total))) {
        heap->refusals++;
        return NULL;
    }
    header->size = total;
    heap->size = others + total;
    heap->work += size >> 10;
    return header + 1;
}

static void *allocate(void *user, duk_size_t size)
{
    return resize(user, NULL, size);
}

static void release(void *user, void *block)
{
    resize(user, block, 0);
}

static void *keep_new(duk_context *js, const char *constructor)
{
    duk_get_global_string(js, constructor);
    duk_new(js, 0);
    return heap_keep(js);
}

static duk_ret_t furnish(duk_context *js, void *user)
{
    struct heap *heap = user;
    heap->decoder = keep_new(js, "TextDecoder");
    heap->encoder = keep_new(js, "TextEncoder");
    duk_push_global_object(js);
    // Its finalizers and coroutines would let one chart's code run in the midst of another's.
    duk_del_prop_string(js, -1, "Duktape");
    heap->builtins = heap_keep(js);
    return 0;
}

bool heap_open(struct heap *heap, void *owner)
{
    *heap = (struct heap){.owner = owner, .reserve = malloc(RESERVE_SIZE)};
    heap->js = heap->reserve ? duk_create_heap(allocate, resize, release, heap, NULL) : NULL;
    if (heap->reserve_used) {
        duk_destroy_heap(heap->js);
        heap->js = NULL;
    }
    free(heap->reserve);
    heap->reserve = NULL;
    return heap->js && duk_safe_call(heap->js, furnish, heap, 0, 0) == DUK_EXEC_SUCCESS;
}

void heap_close(struct heap *heap)
{
    duk_destroy_heap(heap->js);
}

struct heap *heap_of(duk_context *js)
{
    duk_memory_functions functions;
    duk_get_memory_functions(js, &functions);
    return functions.udata;
}

void *heap_keep(duk_context *js)
{
    void *kept = duk_require_heapptr(js, -1);
    duk_push_heap_stash(js);
    duk_push_pointer(js, kept);
    duk_dup(js, -3);
    duk_put_prop(js, -3);
    duk_pop_2(js);
    return kept;
}

static duk_ret_t forget(duk_context *js, void *kept)
{
    duk_push_heap_stash(js);
    duk_push_pointer(js, kept);
    duk_del_prop(js, -2);
    return 0;
}

void heap_release(duk_context *js, void *kept)
{
    if (kept) {
        duk_safe_call(js, forget, kept, 0, 0); // Failing, it leaves the object to the heap's end.
    }
}

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80) {
        text++;
    }
    return !*text;
}

/// Replaces the top value with what a method of `object` makes of it.
static void convert(duk_context *js, void *object, const char *method)
{
    duk_push_heapptr(js, object);
    duk_push_string(js, method);
    duk_dup(js, -3);
    duk_call_prop(js, -3, 1);
    duk_replace(js, -3);
    duk_pop(js);
}

// Duktape keeps a character beyond U+FFFF as two surrogates, so only ASCII crosses unchanged.
void heap_push_text(duk_context *js, const char *text)
{
    if (!text) {
        duk_push_undefined(js);
    } else if (is_ascii(text)) {
        duk_push_string(js, text);
    } else {
        size_t size = strlen(text);
        memcpy(duk_push_fixed_buffer(js, size), text, size);
        convert(js, heap_of(js)->decoder, "decode");
    }
}

const char *heap_to_text(duk_context *js)
{
    const char *text = duk_to_string(js, -1);
    if (is_ascii(text)) {
        return text;
    }
    convert(js, heap_of(js)->encoder, "encode");
    return duk_buffer_to_string(js, -1);
}

void heap_put_text(duk_context *js, const char *key, const char *text)
{
    heap_push_text(js, text);
    duk_put_prop_string(js, -2, key);
}

void heap_append(duk_context *js, duk_idx_t array)
{
    duk_put_prop_index(js, array, (duk_uarridx_t)duk_get_length(js, array));
}

void heap_throw(duk_context *js, const char *format, ...)
{
    char text[FSM_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    heap_push_text(js, text);
    duk_throw_raw(js);
    abort(); // Not reached; Duktape declares that only for some compilers.
}

void *heap_require(duk_context *js, void *allocated)
{
    if (!allocated) {
        heap_throw(js, "out of memory");
    }
    return allocated;
}
