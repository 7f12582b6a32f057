// Telling the builder of a chart's states and transitions.
#include "fsm/formats/scxml/passes.h"
#include "fsm/formats/scxml/xml_errors.h"

#include <libxml/hash.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct describer {
    const struct chart *chart;
    script_writer *write;
    xmlHashTable *states; ///< Their elements, by id.
    bool has_scripts;
    bool is_exhausted;
};

/// The words of an attribute, in one block for the caller to free. At least two NULLs end the list,
/// so that `words[0]` is the first or none, and `words + 1` is always a list of the others.
static char **split_words(struct describer *describer, const char *text)
{
    text = text ? text : "";
    size_t size = strlen(text) + 1;
    size_t room = size / 2 + 2;
    char **words = calloc(1, room * sizeof *words + size);
    if (!words) {
        describer->is_exhausted = true;
        return NULL;
    }
    char *copy = memcpy(words + room, text, size);
    char *rest;
    for (char **word = words; (*word = strtok_r(word == words ? copy : NULL, XML_SPACE, &rest));) {
        word++;
    }
    return words;
}

static const char *const *other_words(char **words)
{
    return words[1] ? (const char *const *)words + 1 : NULL;
}

static char *script(struct describer *describer, xmlNode *element, enum script_role role)
{
    char *text =
        describer->write && element ? describer->write(describer->chart, element, role) : NULL;
    describer->has_scripts |= text != NULL;
    return text;
}

/// An XML id cannot hold "#", so the ids made here clash with none of the author's.
static void name_states(struct describer *describer)
{
    const struct chart *chart = describer->chart;
    uint32_t unnamed = 0;
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        if (!element_is_state(element)) {
            continue;
        }
        if (!attribute(element, "id")) {
            char id[32];
            snprintf(id, sizeof id, "%s#%u", element_name(element), ++unnamed);
            describer->is_exhausted |= !xmlSetProp(element, BAD_CAST "id", BAD_CAST id);
        }
        // This fails for a duplicate too, which is the builder's to report.
        const xmlChar *id = BAD_CAST attribute(element, "id");
        describer->is_exhausted |= xmlHashAddEntry(describer->states, id, element) != 0 &&
                                   !xmlHashLookup(describer->states, id);
    }
}

// Transitions

static bool stays_inside(const struct describer *describer, xmlNode *transition, char **targets)
{
    const char *type = attribute(transition, "type");
    bool stays = type && strcmp(type, "internal") == 0 && element_is(transition->parent, "state") &&
                 *targets;
    for (; stays && *targets; targets++) {
        stays = element_contains(transition->parent,
                                 xmlHashLookup(describer->states, BAD_CAST * targets));
    }
    return stays;
}

/// "door", "door." and "door.*" all mean the same, and the builder takes the first.
static char *plain_descriptors(struct describer *describer, const char *event)
{
    char *plain = event ? malloc(strlen(event) + 1) : NULL;
    describer->is_exhausted |= event && !plain;
    char *end = plain;
    size_t length;
    for (const char *word; plain && (word = next_word(&event, &length));) {
        if (length >= 2 && strncmp(word + length - 2, ".*", 2) == 0) {
            length -= 2;
        } else if (word[length - 1] == '.') {
            length--;
        }
        end += sprintf(end, "%s%.*s", end > plain ? " " : "", length ? (int)length : 1,
                       length ? word : "*");
    }
    return plain;
}

static void describe_transition(struct describer *describer, xmlNode *element)
{
    const struct chart *chart = describer->chart;
    char **targets = split_words(describer, attribute(element, "target"));
    if (!targets) {
        return;
    }
    char *event = plain_descriptors(describer, attribute(element, "event"));
    char *guard = script(describer, element, SCRIPT_GUARD);
    char *action = script(describer, element, SCRIPT_ACTION);
    fsm_builder_add_transition(
        chart->builder,
        &(fsm_transition_def){
            .from = attribute(element->parent, "id"),
            .to = targets[0],
            .also_to = other_words(targets),
            .event = event,
            .always = !event,
            .when = {.script = guard, .script_label = guard ? attribute(element, "cond") : NULL},
            .local = stays_inside(describer, element, targets),
            .script = action,
            .place = element_place(chart, element),
        });
    free(action);
    free(guard);
    free(event);
    free(targets);
}

// States

/// Where a state or the chart starts, or what a history state falls back on.
struct start {
    const char *targets;
    xmlNode *transition;
    fsm_place place;
};

static const char *first_state(xmlNode *parent)
{
    xmlNode *first = element_child(parent, "state parallel final");
    return first ? attribute(first, "id") : NULL;
}

static struct start find_start(const struct chart *chart, xmlNode *element)
{
    xmlNode *holder = element_is(element, "history") ? element : element_child(element, "initial");
    xmlNode *transition = holder ? element_child(holder, "transition") : NULL;
    if (transition && attribute(transition, "target")) {
        return (struct start){attribute(transition, "target"), transition,
                              element_place(chart, transition)};
    }
    struct start start = {attribute(element, "initial"),
                          .place = attribute_place(chart, element, "initial")};
    if (!start.targets && element_is(element, "scxml state")) {
        start.targets = first_state(element);
    }
    return start;
}

static bool lacks_default(xmlNode *element)
{
    return element_is(element, "history") && !element_child(element, "transition");
}

/// With no default the builder has a history state start as its parent does, which will not do if
/// the parent starts in it.
static void make_up_default(const struct describer *describer, xmlNode *parent, const char *initial)
{
    xmlNode *history = xmlHashLookup(describer->states, BAD_CAST initial);
    if (history && history->parent == parent && lacks_default(history) && first_state(parent)) {
        xml_checked(xmlSetProp(history, BAD_CAST "initial", BAD_CAST first_state(parent)));
    }
}

static fsm_state_kind kind_of(const xmlNode *element)
{
    if (element_is(element, "history")) {
        const char *type = attribute(element, "type");
        return type && strcmp(type, "deep") == 0 ? FSM_STATE_DEEP_HISTORY : FSM_STATE_HISTORY;
    }
    if (element_is(element, "final")) {
        return FSM_STATE_FINAL;
    }
    return element_is(element, "parallel") ? FSM_STATE_PARALLEL : FSM_STATE_PLAIN;
}

static void describe_state(struct describer *describer, xmlNode *element)
{
    const struct chart *chart = describer->chart;
    bool is_history = element_is(element, "history");
    struct start start = find_start(chart, element);
    if (lacks_default(element)) {
        CHART_FAULT(chart, element, FSM_WARNING_SOURCE,
                    "history state \"%s\" has no default <transition>; at first it leads to %s",
                    attribute(element, "id"),
                    start.targets ? "its parent's first state" : "where its parent starts");
    }
    char **initial = split_words(describer, start.targets);
    if (!initial) {
        return;
    }
    make_up_default(describer, element, initial[0]);
    char *on_entry = script(describer, is_history ? NULL : element, SCRIPT_ENTRY);
    char *on_exit = script(describer, is_history ? NULL : element, SCRIPT_EXIT);
    char *on_start = script(describer, start.transition, SCRIPT_ACTION);
    char *result =
        script(describer, element_is(element, "final") ? element : NULL, SCRIPT_DONE_DATA);
    fsm_builder_add_state(
        chart->builder,
        &(fsm_state_def){
            .name = attribute(element, "id"),
            .parent = element->parent == chart->root ? NULL : attribute(element->parent, "id"),
            .kind = kind_of(element),
            .initial = initial[0],
            .also_initial = other_words(initial),
            .behaviour_name = attribute_in(element, BOTWRIGHT_NAMESPACE, "behaviour"),
            .entry_script = on_entry,
            .exit_script = on_exit,
            .initial_script = on_start,
            .result_script = result,
            .place = element_place(chart, element),
            .initial_place = start.place,
        });
    free(result);
    free(on_start);
    free(on_exit);
    free(on_entry);
    free(initial);
}

static void describe_start(struct describer *describer)
{
    const struct chart *chart = describer->chart;
    struct start start = find_start(chart, chart->root);
    char **initial = split_words(describer, start.targets);
    if (initial) {
        fsm_builder_set_initial_at(chart->builder, initial[0], start.place);
        for (char **other = initial + 1; *other; other++) {
            fsm_builder_add_initial(chart->builder, *other);
        }
    }
    free(initial);
}

static void describe_all(struct describer *describer, struct scripting scripting)
{
    const struct chart *chart = describer->chart;
    bool needs_session = scripting.is_asked_for;
    describe_start(describer);
    for (xmlNode *element = chart->root; element; element = next_element(chart, element)) {
        if (element_is_state(element)) {
            describe_state(describer, element);
        } else if (element_is(element, "transition") &&
                   element_is(element->parent, "state parallel")) {
            describe_transition(describer, element);
        }
        needs_session |= element_is(element, "script data invoke");
    }
    if (scripting.write && (needs_session || describer->has_scripts)) {
        char *prologue = script(describer, chart->root, SCRIPT_PROLOGUE);
        fsm_builder_set_language(chart->builder, scripting.language, prologue);
        free(prologue);
    }
}

void describe_chart(const struct chart *chart, struct scripting scripting)
{
    struct describer describer = {
        .chart = chart, .write = scripting.write, .states = xmlHashCreate(0)};
    describer.is_exhausted = !describer.states;
    name_states(&describer);
    if (!describer.is_exhausted) {
        describe_all(&describer, scripting);
    }
    if (describer.is_exhausted) {
        CHART_FAULT(chart, chart->root, FSM_ERROR_MEMORY, "out of memory");
        fsm_builder_give_up(chart->builder);
    }
    xmlHashFree(describer.states, NULL);
}
