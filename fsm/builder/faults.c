// The builder's list of errors and warnings.
#include "fsm/base/text.h"
#include "fsm/builder/builder.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FAULTS 10000

static bool is_warning(fsm_status status)
{
    return status >= FSM_WARNING_UNREACHABLE;
}

struct place builder_place(fsm_builder *builder, fsm_place place)
{
    uint32_t file = names_add(&builder->notes, &builder->heap, place.file);
    return (struct place){file, place.line, names_add(&builder->notes, &builder->heap, place.via)};
}

/// A loop or a helper function may declare one mistake many times over.
static bool is_new(fsm_builder *builder, struct place place, const char *text)
{
    char key[4 * FSM_MAX_NAME + 300];
    uint32_t known = builder->notes.count;
    snprintf(key, sizeof key, "\n%u:%u:%s", place.file, place.line, text);
    names_add(&builder->notes, &builder->heap, key);
    return builder->notes.count > known;
}

static void add_fault(fsm_builder *builder, struct place place, fsm_status status,
                      const char *format, va_list args)
{
    char text[4 * FSM_MAX_NAME + 256];
    builder->has_errors |= !is_warning(status);
    builder->heap.exhausted |= status == FSM_ERROR_MEMORY; // other faults may be its echoes
    if (builder->faults.count > MAX_FAULTS) {
        return;
    }
    vsnprintf(text, sizeof text, format, args);
    if (place.via) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, " (%s)", names_at(&builder->notes, place.via));
    }
    if (!is_new(builder, place, text)) {
        return;
    }
    if (builder->faults.count == MAX_FAULTS) {
        snprintf(text, sizeof text, "there are more faults than the %d listed", MAX_FAULTS);
    }
    for (char *c = text; *c; c++) {
        *c = (char)((unsigned char)*c < ' ' ? '?' : *c);
    }

    struct draft_fault *fault = ARRAY_GROW(&builder->heap, &builder->faults, 1);
    if (fault) {
        *fault = (struct draft_fault){
            .status = status,
            .place = place,
            .text = names_add(&builder->notes, &builder->heap, text),
            .order = builder->faults.count,
        };
    }
}

void builder_fault(fsm_builder *builder, struct place place, fsm_status status, const char *format,
                   ...)
{
    va_list args;
    va_start(args, format);
    add_fault(builder, place, status, format, args);
    va_end(args);
}

void fsm_builder_add_fault(fsm_builder *builder, fsm_place place, fsm_status status,
                           const char *format, ...)
{
    if (builder && !builder->finished && status != FSM_OK) {
        va_list args;
        va_start(args, format);
        add_fault(builder, builder_place(builder, place), status, format, args);
        va_end(args);
    }
}

static int by_place(const void *left, const void *right)
{
    const struct draft_fault *a = left;
    const struct draft_fault *b = right;
    if (a->place.file != b->place.file) {
        return a->place.file < b->place.file ? -1 : 1;
    }
    if (a->place.line != b->place.line) {
        return a->place.line < b->place.line ? -1 : 1;
    }
    return a->order < b->order ? -1 : a->order > b->order;
}

static fsm_status tell_first_error(const fsm_fault *faults, size_t count, fsm_error *error)
{
    const fsm_fault *first = NULL;
    size_t errors = 0;
    for (size_t i = count; i-- > 0;) {
        if (!faults[i].is_warning) {
            first = &faults[i];
            errors++;
        }
    }
    if (!first) {
        return fsm_fail(error, FSM_ERROR_LIMIT, "the machine has errors, after %zu warnings",
                        count);
    }
    char message[FSM_MESSAGE_SIZE];
    struct text text = text_begin(message, sizeof message);
    if (first->place.file) {
        text_add(&text, first->place.line ? "%s:%u: " : "%s: ", first->place.file,
                 first->place.line);
    }
    text_add(&text, "%s", first->text);
    if (errors > 1) {
        text_add(&text, " (and %zu more %s)", errors - 1, errors == 2 ? "error" : "errors");
    }
    return fsm_fail(error, first->status, "%s", message);
}

fsm_status builder_report(fsm_builder *builder, fsm_error *error)
{
    uint32_t count = builder->faults.count;
    fsm_fault *report =
        builder->heap.exhausted ? NULL : heap_take(&builder->heap, count, sizeof *report);
    if (!report) {
        return fsm_fail(error, FSM_ERROR_MEMORY, "out of memory while building the machine");
    }
    if (count) {
        qsort(builder->faults.items, count, sizeof *builder->faults.items, by_place);
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct draft_fault *fault = &builder->faults.items[i];
        uint32_t file = fault->place.file;
        report[i] = (fsm_fault){
            .status = fault->status,
            .is_warning = is_warning(fault->status),
            .place = {file ? names_at(&builder->notes, file) : NULL, fault->place.line},
            .text = names_at(&builder->notes, fault->text),
        };
    }
    builder->report = report;
    return builder->has_errors ? tell_first_error(report, count, error) : FSM_OK;
}

const fsm_fault *fsm_builder_faults(const fsm_builder *builder, size_t *count)
{
    *count = builder && builder->report ? builder->faults.count : 0;
    return *count ? builder->report : NULL;
}
