// What SCXML knows of an event beyond its name, data and id, packed into the event's `note`.
#ifndef FSM_FORMATS_SCXML_RUNTIME_NOTE_H
#define FSM_FORMATS_SCXML_RUNTIME_NOTE_H

#include "fsm/formats/scxml/runtime/heap.h"

/// Each may be NULL.
struct note {
    const char *origin;
    const char *origin_type; ///< NULL with an origin: the SCXML processor.
    const char *invoke_id;
    const char *raw;

    // Only while a delayed <send> waits in its sender's queue:
    const char *target;
    const char *event;  ///< For the host's processor, which may be given none.
    const char *params; ///< For that too, and then never NULL: fields, names and values by turns.
};

/// Pushes the note as text.
const char *note_pack(duk_context *js, struct note note);

/// The texts lie on the stack. `text` may be NULL, or anything.
struct note note_unpack(duk_context *js, const char *text);

/// Pushes a field: a text with its length before it, so that it needs no escapes.
void note_push_field(duk_context *js, const char *text);

/// Pushes the text of the field at `*cursor` and moves past it. NULL if there is none.
const char *note_next_field(duk_context *js, const char **cursor);

#endif
