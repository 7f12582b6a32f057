// What a builder has been told, with states still known only by name.
#ifndef FSM_BUILDER_BUILDER_H
#define FSM_BUILDER_BUILDER_H

#include "fsm/base/name_pool.h"
#include "fsm/machine/image.h"

#include <botwright/fsm/builder.h>

/// An fsm_place whose texts are in the builder's `notes`.
struct place {
    uint32_t file;
    uint32_t line;
    uint32_t via;
};

struct draft_state {
    struct image_state image; ///< Its parent and initial state are names, not indices.
    struct place place, initial_place, behaviour_place;
    fsm_behaviour behaviour;
    fsm_callbacks callbacks;
    bool by_name; ///< Its behaviour is to be found in the bindings.
    void *data;
    bool faulty; ///< It has an error, so that any further one would only be an echo.
};

struct draft_transition {
    struct image_transition image; ///< Its source and target are names, not indices.
    struct place place;
    void (*action)(const fsm_tick *tick, void *user);
    void *user;
    bool faulty;
};

struct draft_guard {
    struct image_guard image; ///< Its parameter is a name, not an index.
    struct place place;
    fsm_condition condition;
    uint32_t value_name; ///< Of what stands for its operand or its time, or 0.
};

struct draft_param {
    struct image_param image;
    struct place place;
};

struct draft_constant {
    struct image_constant image; ///< Its `of` is a name, not an index.
    struct place place;
};

struct draft_request {
    struct image_request image;
    struct place place;
};

struct draft_subset {
    struct image_subset image;
    struct place place;
};

struct draft_switch {
    struct image_switch image;
    struct place place;
};

struct draft_fault {
    fsm_status status;
    struct place place;
    uint32_t text;
    uint32_t order;
};

struct fsm_builder {
    struct heap heap;
    struct names names; ///< Those that go into the image.
    struct names notes; ///< File names and messages, which do not.

    ARRAY_OF(struct draft_state) states; ///< As added, after the top level at 0.
    ARRAY_OF(struct draft_transition) transitions;
    ARRAY_OF(struct draft_guard) guards;
    ARRAY_OF(struct draft_param) params;
    ARRAY_OF(struct draft_constant) constants;
    ARRAY_OF(struct image_extra) extras; ///< States are drafts as owners, and names as values.
    ARRAY_OF(struct draft_request) requests;
    ARRAY_OF(struct draft_subset) subsets;
    ARRAY_OF(struct image_rule) rules;
    ARRAY_OF(struct draft_switch) switches;
    const fsm_bindings *bindings;
    uint32_t *document_order; ///< For each state of the image, its place in `states`.

    ARRAY_OF(struct draft_fault) faults;
    fsm_fault *report; ///< The faults as the caller sees them, once finished.
    bool has_errors;
    bool given_up; ///< The description is incomplete, so no more is added or checked.
    bool finished;
};

// finish.c

struct place builder_place(fsm_builder *builder, fsm_place place);

void builder_fault(fsm_builder *builder, struct place place, fsm_status status, const char *format,
                   ...) FSM_PRINTF(4, 5);

/// Puts the faults in order for the caller, and tells `error` of the first error.
fsm_status builder_report(fsm_builder *builder, fsm_error *error);

// builder.c

bool builder_is_open(const fsm_builder *builder);

/// Gives up, unless `count` things are still fewer than the limit.
bool builder_has_room(fsm_builder *builder, fsm_place place, uint32_t count, uint32_t limit,
                      const char *things);

/// Checks and stores a name. `what` is what it names, for the message. Returns 0 if it is flawed.
uint32_t builder_name(fsm_builder *builder, struct place place, const char *what, const char *name);

// guards.c

/// Adds the nodes of a transition's guard, and returns how many they are.
uint32_t builder_add_guard(fsm_builder *builder, const fsm_transition_def *transition);

// emit_image.c

/// Resolves names and returns the image, or NULL when out of memory. Whatever is at fault is
/// reported, marked and replaced by something harmless, so that the rest can still be checked.
struct image_header *builder_emit(fsm_builder *builder);

#endif
