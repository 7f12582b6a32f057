#include "tests/conformance/subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAY(...) snprintf(figure, MAX_PHRASE, __VA_ARGS__)

static void note_fault(const fsm_fault *fault, void *user)
{
    char name[256];
    if (fault->status == FSM_WARNING_UNREACHABLE &&
        sscanf(fault->text, "state \"%255[^\"]", name) == 1) {
        names_note(user, name);
    }
}

struct subject *subject_open(const char *path, const char *const *roots)
{
    struct subject *subject = calloc(1, sizeof *subject);
    if (!subject) {
        die("out of memory");
    }
    fsm_load_options options = {.fault = note_fault, .user = &subject->unreachable, .roots = roots};
    if (fsm_machine_read(path, &options, &subject->machine, &subject->error) == FSM_OK) {
        source_open(&subject->source, path, roots);
    }
    return subject;
}

void subject_close(struct subject *subject)
{
    source_close(&subject->source);
    fsm_machine_release(subject->machine);
    free(subject);
}

static bool is_state(const fsm_machine *machine, const char *name)
{
    return fsm_machine_find_state(machine, name).index;
}

static bool is_request(const fsm_machine *machine, const char *name)
{
    return fsm_machine_find_request(machine, name).index;
}

static bool is_tag(const fsm_machine *machine, const char *name)
{
    return fsm_machine_find_tag(machine, name).index;
}

void subject_untagged_requests(const struct subject *subject, struct names *names)
{
    for (uint32_t i = 1; i <= fsm_machine_request_count(subject->machine); i++) {
        fsm_request_info request = fsm_machine_request(subject->machine, (fsm_request_id){i});
        if (!request.tag.index) {
            names_note(names, request.name);
        }
    }
    names_sort(names);
}

uint32_t subject_pair_count(const struct subject *subject)
{
    uint32_t count = 0;
    while (fsm_machine_switch_pair(subject->machine, count).table) {
        count++;
    }
    return count;
}

static void find_dead_ends(const fsm_machine *machine, struct names *names)
{
    for (fsm_state_id state = {1}; state.index <= fsm_machine_state_count(machine); state.index++) {
        bool has_way_out = false;
        for (fsm_transition_id t = {1}; t.index <= fsm_machine_transition_count(machine);
             t.index++) {
            has_way_out |= fsm_machine_transition(machine, t).from.index == state.index;
        }
        if (!has_way_out) {
            names_note(names, fsm_machine_state_name(machine, state));
        }
    }
}

static bool tell_list(const struct subject *subject, const char *label, char *figure)
{
    const fsm_machine *machine = subject->machine;
    struct names names = {0};
    if (strcmp(label, "States referenced but never declared") == 0) {
        for (const char *const *key = FSM_NAMES("to", "from", "transit", "link"); *key; key++) {
            source_find_unknown(&subject->source, *key, machine, is_state, &names);
        }
    } else if (strstr(label, "Unreachable from the start")) {
        names = subject->unreachable;
    } else if (strcmp(label, "States with no way out") == 0) {
        find_dead_ends(machine, &names);
    } else if (strcmp(label, "Requests that no state has a tag for") == 0) {
        subject_untagged_requests(subject, &names);
    } else if (strcmp(label, "Conditions that name no request") == 0) {
        source_find_unknown(&subject->source, "condition", machine, is_request, &names);
    } else if (strcmp(label, "fromTagged tags that no state has") == 0) {
        source_find_unknown(&subject->source, "fromTagged", machine, is_tag, &names);
    } else {
        return false;
    }
    names_sort(&names);
    SAY("%s", names_phrase(&names, ", "));
    return true;
}

static void tell_switches(const struct subject *subject, char *figure)
{
    struct names tables = {0};
    int pairs = (int)subject_pair_count(subject);
    int links = source_count_links(&subject->source);
    for (uint32_t i = 0; i < (uint32_t)pairs; i++) {
        names_note(&tables, fsm_machine_switch_pair(subject->machine, i).table);
    }
    SAY(pairs ? "%zu, %d (%d from split, %d from link)" : "%zu", tables.count, pairs, pairs - links,
        links);
}

static void tell_kinds_of_state(const struct subject *subject, char *figure)
{
    const fsm_machine *machine = subject->machine;
    int conditions = 0;
    int transits = 0;
    for (fsm_state_id state = {1}; state.index <= fsm_machine_state_count(machine); state.index++) {
        conditions += fsm_machine_only_for(machine, state, 0) != NULL;
    }
    for (fsm_transition_id t = {1}; t.index <= fsm_machine_transition_count(machine); t.index++) {
        transits += fsm_machine_transition(machine, t).transit;
    }
    SAY("%d, %d, %d", conditions, transits,
        source_count_having(&subject->source, "state", "split", 1, NULL));
}

static void tell_parts(const fsm_machine *machine, char *figure)
{
    uint32_t parts = 0;
    while (fsm_machine_part(machine, (fsm_state_id){1}, parts)) {
        parts++;
    }
    SAY(parts ? "%u" : "none", parts);
}

void subject_figure(const struct subject *subject, const char *label, char figure[MAX_PHRASE])
{
    const fsm_machine *machine = subject->machine;
    const struct source *source = &subject->source;
    if (strcmp(label, "FSM name, start state") == 0) {
        fsm_state_id start = fsm_machine_state(machine, (fsm_state_id){0}).initial;
        SAY("%s, %s", source->block->first->text, fsm_machine_state_name(machine, start));
    } else if (strcmp(label, "States") == 0) {
        SAY("%u", fsm_machine_state_count(machine));
    } else if (strcmp(label, "Requests") == 0) {
        SAY("%u", fsm_machine_request_count(machine));
    } else if (strcmp(label, "Subsets") == 0) {
        int rules = source_count_having(source, "subset", "enable", 1, NULL) +
                    source_count_having(source, "subset", "disable", 1, NULL);
        SAY("%u%s", fsm_machine_subset_count(machine), rules ? "" : " (empty)");
    } else if (strcmp(label, "Tags") == 0) {
        SAY("%u", fsm_machine_tag_count(machine));
    } else if (strcmp(label, "Edges") == 0) {
        SAY("%u", fsm_machine_transition_count(machine));
    } else if (strcmp(label, "Macros defined, calls") == 0) {
        SAY("%u, %u", source->reader.definitions, source->reader.calls);
    } else if (strcmp(label, "Split parts") == 0) {
        tell_parts(machine, figure);
    } else if (strcmp(label, "Switch tables, pairs") == 0) {
        tell_switches(subject, figure);
    } else if (strcmp(label, "States with condition, with transit, with split") == 0) {
        tell_kinds_of_state(subject, figure);
    } else if (!tell_list(subject, label, figure)) {
        die("the README has a figure that is not measured: %s", label);
    }
}

struct query subject_query(const struct subject *subject, const char *subset, const char *from,
                           const char *request)
{
    struct query query = {
        fsm_machine_find_state(subject->machine, from),
        fsm_machine_find_request(subject->machine, request),
        fsm_machine_find_subset(subject->machine, subset),
    };
    if (!query.from.index || !query.request.index || !query.subset.index) {
        die("the machine lacks one of %s, %s and %s", subset, from, request);
    }
    return query;
}

/// Counts from 1 to `count`, and is false as it starts over.
static bool turn(uint32_t *index, uint32_t count)
{
    *index = *index % count + 1;
    return *index > 1;
}

bool subject_next_query(const struct subject *subject, struct query *query)
{
    if (!query->from.index) {
        *query = (struct query){{1}, {1}, {1}};
        return true;
    }
    return turn(&query->from.index, fsm_machine_state_count(subject->machine)) ||
           turn(&query->request.index, fsm_machine_request_count(subject->machine)) ||
           turn(&query->subset.index, fsm_machine_subset_count(subject->machine));
}

int32_t subject_route(const struct subject *subject, const struct graph *graph, struct query query,
                      fsm_state_id route[MAX_STATES])
{
    return graph ? graph_route(graph, query.from, query.request, query.subset, route)
                 : fsm_machine_route(subject->machine, query.from, query.request, query.subset,
                                     route, MAX_STATES);
}

static const char *why_none(const struct subject *subject, struct query query)
{
    fsm_state_id route[MAX_STATES];
    query.subset = (fsm_subset_id){0};
    if (subject_route(subject, NULL, query, route) != FSM_NO_ROUTE) {
        return "none (subset)";
    }
    struct graph open;
    graph_build(&open, &subject->source, subject->machine, (struct reading){.no_conditions = true});
    return subject_route(subject, &open, query, route) != FSM_NO_ROUTE
               ? "none (condition on the way)"
               : "none";
}

void subject_tell_route(const struct subject *subject, const struct graph *graph,
                        struct query query, char text[MAX_PHRASE])
{
    fsm_state_id route[MAX_STATES];
    struct names names = {0};
    int32_t length = subject_route(subject, graph, query, route);
    for (int32_t i = 0; i < length; i++) {
        names_note(&names, fsm_machine_state_name(subject->machine, route[i]));
    }
    snprintf(text, MAX_PHRASE, "%s",
             length == FSM_NO_ROUTE ? why_none(subject, query)
             : length == 0          ? "empty (already tagged)"
                                    : names_phrase(&names, ", "));
}
