// Having Graphviz draw a recorded machine. It runs as a program of its own, so that it can be given
// up on, and its crash is not ours.
#ifndef LAB_INSPECTOR_LAYOUT_H
#define LAB_INSPECTOR_LAYOUT_H

#include <botwright/bot/base.h>

#include <jansson.h>

#define LAYOUT_SECONDS 20

struct layout_options {
    fsm_time patience;             ///< Default LAYOUT_SECONDS.
    bool (*cancelled)(void *user); ///< Asked while Graphviz works. May be NULL.
    void *user;
};

/// The feed's `layout` line for the `number`th `machine` line, with either the SVG or the reason
/// that there is none. NULL when out of memory.
json_t *layout_line(const char *machine_line, size_t number, const struct layout_options *options);

#endif
