// Describing a machine in words, as JSON and for Graphviz.
#include "lab/machine/dump.h"

#include "base/c_locale.h"

#include <botwright/bot/base.h>
#include <botwright/fsm/builder.h>
#include <botwright/fsm/language.h>

#include <jansson.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VALUE_SIZE (2 * FSM_MAX_NAME + 2) // "field=value"

// A machine in words.

static const char *state_kind_name(fsm_state_info state)
{
    static const char *const names[] = {"atomic", "parallel", "final", "history", "deepHistory"};
    return state.kind == FSM_STATE_PLAIN && state.descendant_count ? "compound" : names[state.kind];
}

static const char *param_type_name(fsm_param_type type)
{
    static const char *const names[] = {"float", "bool", "trigger"};
    return names[type];
}

/// The `n`th tag, `only_for` name or part of a state, from 0; NULL after the last.
typedef const char *state_names(const fsm_machine *machine, fsm_state_id state, uint32_t n);

static const char *state_tag_name(const fsm_machine *machine, fsm_state_id state, uint32_t n)
{
    fsm_tag_id tag = fsm_machine_state_tag(machine, state, n);
    return tag.index ? fsm_machine_tag_name(machine, tag) : NULL;
}

/// When a transition fires, for the caller to free; NULL when out of memory.
static char *transition_reason(const fsm_machine *machine, fsm_transition_id transition)
{
    size_t size = fsm_machine_reason(machine, transition, NULL, 0) + 1;
    char *reason = malloc(size);
    if (reason) {
        fsm_machine_reason(machine, transition, reason, size);
    }
    return reason;
}

static void print_count(FILE *out, uint32_t count, const char *noun, const char *after)
{
    fprintf(out, "%u %s%s%s", count, noun, count == 1 ? "" : "s", after);
}

void dump_counts(const fsm_machine *machine, FILE *out)
{
    print_count(out, fsm_machine_state_count(machine), "state", ", ");
    print_count(out, fsm_machine_param_count(machine), "parameter", ", ");
    print_count(out, fsm_machine_transition_count(machine), "transition", "");
    if (fsm_machine_request_count(machine) || fsm_machine_tag_count(machine)) {
        fputs(", ", out);
        print_count(out, fsm_machine_request_count(machine), "request", ", ");
        print_count(out, fsm_machine_subset_count(machine), "subset", ", ");
        print_count(out, fsm_machine_tag_count(machine), "tag", "");
    }
}

static void print_param(FILE *out, fsm_param_info param)
{
    fprintf(out, "  %s: %s", param.name, param_type_name(param.type));
    if (param.type == FSM_PARAM_FLOAT) {
        fprintf(out, ", default %s", c_numeral(param.initial).text);
    } else if (param.type == FSM_PARAM_BOOL) {
        fprintf(out, ", default %s", param.initial != 0 ? "true" : "false");
    }
    fputc('\n', out);
}

static void print_constant(FILE *out, fsm_constant_info constant)
{
    fprintf(out, "  %s: %s", constant.name, c_numeral(constant.value).text);
    if (constant.of) {
        fprintf(out, ", follows %s", constant.of);
    } else if (constant.min != 0 || constant.max != 0) {
        fprintf(out, ", from %s to %s", c_numeral(constant.min).text, c_numeral(constant.max).text);
    }
    fputc('\n', out);
}

static bool print_transition(FILE *out, const fsm_machine *machine, fsm_transition_id id,
                             int indent)
{
    fsm_transition_info transition = fsm_machine_transition(machine, id);
    char *reason = transition_reason(machine, id);
    if (!reason) {
        return false;
    }
    fprintf(out, "%*s->%s", indent, "", transition.to.index ? "" : " (stays)");
    fsm_state_id target;
    for (uint32_t n = 0; (target = fsm_machine_target(machine, id, n)).index; n++) {
        fprintf(out, " %s", fsm_machine_state_name(machine, target));
    }
    fprintf(out, ": %s", reason);
    if (transition.priority) {
        fprintf(out, " (priority %d)", transition.priority);
    }
    fprintf(out, "%s%s\n", transition.reenter ? " (re-enters)" : "",
            transition.local ? " (internal)" : "");
    free(reason);
    return true;
}

static void print_initial(FILE *out, const fsm_machine *machine, fsm_state_id state,
                          const char *before)
{
    fsm_state_id initial;
    for (uint32_t n = 0; (initial = fsm_machine_initial(machine, state, n)).index; n++) {
        fprintf(out, "%s %s", n ? "" : before, fsm_machine_state_name(machine, initial));
    }
}

static void print_names(FILE *out, const fsm_machine *machine, fsm_state_id state,
                        state_names *names, const char *before)
{
    const char *name;
    for (uint32_t n = 0; (name = names(machine, state, n)); n++) {
        fprintf(out, "%s %s", n ? "" : before, name);
    }
}

/// A state's values follow one another, from `cursor`.
static void print_values(FILE *out, const fsm_machine *machine, fsm_state_id state, uint32_t cursor)
{
    fsm_state_id owner;
    const char *value, *before = ", with";
    while ((value = fsm_machine_next_value(machine, &cursor, &owner)) &&
           owner.index == state.index) {
        char safe[VALUE_SIZE];
        bot_text_copy(safe, sizeof safe, value);
        fprintf(out, "%s %s", before, safe);
        before = "";
    }
}

/// By state: the cursor just past its first value, or 0. NULL when out of memory.
static uint32_t *find_values(const fsm_machine *machine)
{
    uint32_t *cursors = calloc(fsm_machine_state_count(machine) + 1, sizeof *cursors);
    fsm_state_id owner;
    for (uint32_t cursor = 0; cursors && fsm_machine_next_value(machine, &cursor, &owner);) {
        cursors[owner.index] = cursors[owner.index] ? cursors[owner.index] : cursor;
    }
    return cursors;
}

/// Returns its indent. `values` is what find_values() has for it.
static int print_state(FILE *out, const fsm_machine *machine, fsm_state_id id, uint32_t values)
{
    fsm_state_info state = fsm_machine_state(machine, id);
    int indent = 2;
    for (fsm_state_id up = state.parent; up.index; up = fsm_machine_state(machine, up).parent) {
        indent += 2;
    }
    fprintf(out, "%*s%s", indent, "", id.index ? state.name : "(any state)");
    if (state.kind != FSM_STATE_PLAIN) {
        fprintf(out, ", %s%s", state_kind_name(state), state.fails ? ", fails" : "");
    }
    if (state.behaviour) {
        fprintf(out, ", does %s", state.behaviour);
    }
    if (values) {
        print_values(out, machine, id, values - 1);
    }
    if (id.index) {
        print_initial(out, machine, id, ", starts in");
    }
    print_names(out, machine, id, state_tag_name, ", tagged");
    print_names(out, machine, id, fsm_machine_only_for, ", only for");
    print_names(out, machine, id, fsm_machine_part, ", parts");
    fputc('\n', out);
    return indent;
}

static void print_request(FILE *out, fsm_request_info request)
{
    fprintf(out, "  %s: priority %d%s", request.name, request.priority,
            request.interrupt ? ", interrupts" : "");
    if (request.duration) {
        fprintf(out, ", duration %u", request.duration);
    }
    if (request.exit) {
        fprintf(out, ", exit %s", request.exit);
    }
    if (request.switch_table) {
        fprintf(out, ", switch table %s%s", request.switch_table,
                request.switch_back ? " backwards" : "");
    }
    fputs(request.tag.index ? "\n" : ", no state has its tag\n", out);
}

static void print_subset(FILE *out, const fsm_machine *machine, fsm_subset_id id)
{
    fsm_subset_info subset = fsm_machine_subset(machine, id);
    uint32_t enabled = 0;
    for (fsm_state_id state = {1}; state.index <= fsm_machine_state_count(machine); state.index++) {
        enabled += fsm_machine_enables(machine, id, state);
    }
    fprintf(out, "  %s: ", subset.name);
    print_count(out, enabled, "state", subset.parent.index ? ", from " : "");
    fprintf(out, "%s%s\n", fsm_machine_subset(machine, subset.parent).name,
            subset.initial ? ", initial" : "");
}

static void print_routing(FILE *out, const fsm_machine *machine)
{
    for (fsm_request_id id = {1}; id.index <= fsm_machine_request_count(machine); id.index++) {
        fputs(id.index == 1 ? "Requests\n" : "", out);
        print_request(out, fsm_machine_request(machine, id));
    }
    for (fsm_subset_id id = {1}; id.index <= fsm_machine_subset_count(machine); id.index++) {
        fputs(id.index == 1 ? "Subsets\n" : "", out);
        print_subset(out, machine, id);
    }
    fsm_switch_pair pair;
    for (uint32_t n = 0; (pair = fsm_machine_switch_pair(machine, n)).table; n++) {
        fprintf(out, "%s  %s: %s <-> %s\n", n ? "" : "Switch tables\n", pair.table,
                fsm_machine_state_name(machine, pair.left),
                fsm_machine_state_name(machine, pair.right));
    }
}

bool dump_words(const fsm_machine *machine, FILE *out)
{
    // Each state's transitions as a list, in the order of declaration.
    uint32_t *first = calloc(fsm_machine_state_count(machine) + 1, sizeof *first);
    uint32_t *next = calloc(fsm_machine_transition_count(machine) + 1, sizeof *next);
    uint32_t *values = find_values(machine);
    bool ok = first && next && values;
    for (uint32_t id = fsm_machine_transition_count(machine); ok && id; id--) {
        uint32_t source = fsm_machine_transition(machine, (fsm_transition_id){id}).from.index;
        next[id] = first[source];
        first[source] = id;
    }

    dump_counts(machine, out);
    print_initial(out, machine, (fsm_state_id){0}, "\nStarts in");
    if (fsm_machine_language(machine)) {
        fprintf(out, "\nScripts in %s", fsm_machine_language(machine));
    }
    fputs(fsm_machine_param_count(machine) ? "\nParameters\n" : "\n", out);
    for (uint32_t id = 1; id <= fsm_machine_param_count(machine); id++) {
        print_param(out, fsm_machine_param(machine, id));
    }
    fputs(fsm_machine_constant_count(machine) ? "Constants\n" : "", out);
    for (uint32_t index = 1; index <= fsm_machine_constant_count(machine); index++) {
        print_constant(out, fsm_machine_constant(machine, index));
    }
    print_routing(out, machine);
    fputs("States\n", out);
    for (uint32_t state = ok && first[0] ? 0 : 1; ok && state <= fsm_machine_state_count(machine);
         state++) {
        int indent = print_state(out, machine, (fsm_state_id){state}, values[state]);
        for (uint32_t id = first[state]; ok && id; id = next[id]) {
            ok = print_transition(out, machine, (fsm_transition_id){id}, indent + 2);
        }
    }
    free(first);
    free(next);
    free(values);
    return ok;
}

// A machine as JSON. Packing fails as a whole if any part is NULL for want of memory.

/// null for NULL and "". Bytes that are not UTF-8, which JSON cannot hold, become '?'.
static json_t *text_json(const char *text)
{
    if (!text || !*text) {
        return json_null();
    }
    char *copy = strdup(text);
    if (!copy) {
        return NULL;
    }
    bot_text_copy(copy, strlen(text) + 1, text);
    json_t *json = json_string(copy);
    free(copy);
    return json;
}

static json_t *name_json(const fsm_machine *machine, fsm_state_id state)
{
    return text_json(fsm_machine_state_name(machine, state));
}

static json_t *names_json(const fsm_machine *machine, fsm_state_id state, state_names *names)
{
    json_t *list = json_array();
    const char *name;
    for (uint32_t n = 0; (name = names(machine, state, n)); n++) {
        json_array_append_new(list, text_json(name));
    }
    return list;
}

static json_t *state_json(const fsm_machine *machine, uint32_t index)
{
    fsm_state_id id = {index};
    fsm_state_info state = fsm_machine_state(machine, id);
    return json_pack("{so ss so so so sb so so so s{}}", "name", text_json(state.name), "kind",
                     state_kind_name(state), "parent", name_json(machine, state.parent), "initial",
                     name_json(machine, state.initial), "behaviour", text_json(state.behaviour),
                     "fails", state.fails, "tags", names_json(machine, id, state_tag_name),
                     "only_for", names_json(machine, id, fsm_machine_only_for), "parts",
                     names_json(machine, id, fsm_machine_part), "data");
}

/// Fills in the "data" of a list of all states.
static bool add_values(json_t *states, const fsm_machine *machine)
{
    fsm_state_id owner;
    const char *value;
    bool ok = true;
    for (uint32_t cursor = 0; ok && (value = fsm_machine_next_value(machine, &cursor, &owner));) {
        char field[VALUE_SIZE];
        bot_text_copy(field, sizeof field, value);
        char *text = field + strcspn(field, "=");
        if (*text) {
            *text++ = '\0';
        }
        json_t *data = json_object_get(json_array_get(states, owner.index - 1), "data");
        ok = json_object_set_new(data, field, json_string(text)) == 0;
    }
    return ok;
}

static json_t *targets_json(const fsm_machine *machine, fsm_transition_id transition)
{
    json_t *list = json_array();
    fsm_state_id target;
    for (uint32_t n = 0; (target = fsm_machine_target(machine, transition, n)).index; n++) {
        json_array_append_new(list, name_json(machine, target));
    }
    return list;
}

static json_t *transition_json(const fsm_machine *machine, uint32_t index)
{
    fsm_transition_info transition = fsm_machine_transition(machine, (fsm_transition_id){index});
    char *reason = transition_reason(machine, (fsm_transition_id){index});
    json_t *json = json_pack(
        "{so so so ss si sb sb so so sb sb sb}", "from", name_json(machine, transition.from), "to",
        name_json(machine, transition.to), "when", reason ? text_json(reason) : NULL, "kind",
        transition.kind == FSM_NORMAL ? "normal" : "interrupt", "priority", transition.priority,
        "reenter", transition.reenter, "internal", transition.local, "targets",
        targets_json(machine, (fsm_transition_id){index}), "event", text_json(transition.event),
        "eventless", transition.always, "on_request", transition.on_request, "transit",
        transition.transit);
    free(reason);
    return json;
}

static json_t *constant_json(const fsm_machine *machine, uint32_t index)
{
    fsm_constant_info constant = fsm_machine_constant(machine, index);
    json_t *range =
        constant.min == 0 && constant.max == 0
            ? json_null()
            : json_pack("[f f]", shortest_decimal(constant.min), shortest_decimal(constant.max));
    return json_pack("{so so? so so so}", "name", text_json(constant.name), "value",
                     json_real(shortest_decimal(constant.value)), "range", range, "of",
                     constant.of ? text_json(constant.of) : json_null(), "help",
                     text_json(constant.help));
}

static json_t *param_json(const fsm_machine *machine, uint32_t index)
{
    fsm_param_info param = fsm_machine_param(machine, index);
    json_t *initial = param.type == FSM_PARAM_TRIGGER ? json_null()
                      : param.type == FSM_PARAM_BOOL  ? json_boolean(param.initial != 0)
                      : isinf(param.initial) ? json_string(param.initial > 0 ? "inf" : "-inf")
                                             : json_real(shortest_decimal(param.initial));
    return json_pack("{so ss so}", "name", text_json(param.name), "type",
                     param_type_name(param.type), "default", initial);
}

static json_t *request_json(const fsm_machine *machine, uint32_t index)
{
    fsm_request_info request = fsm_machine_request(machine, (fsm_request_id){index});
    return json_pack("{so si sb si so so sb}", "name", text_json(request.name), "priority",
                     request.priority, "interrupt", request.interrupt, "duration",
                     (int)request.duration, "exit", text_json(request.exit), "switch_table",
                     text_json(request.switch_table), "switch_back", request.switch_back);
}

static json_t *subset_json(const fsm_machine *machine, uint32_t index)
{
    fsm_subset_info subset = fsm_machine_subset(machine, (fsm_subset_id){index});
    json_t *states = json_array();
    for (fsm_state_id state = {1}; state.index <= fsm_machine_state_count(machine); state.index++) {
        if (fsm_machine_enables(machine, (fsm_subset_id){index}, state)) {
            json_array_append_new(states, name_json(machine, state));
        }
    }
    return json_pack("{so so sb so}", "name", text_json(subset.name), "parent",
                     text_json(fsm_machine_subset(machine, subset.parent).name), "initial",
                     subset.initial, "states", states);
}

static json_t *tag_json(const fsm_machine *machine, uint32_t index)
{
    return text_json(fsm_machine_tag_name(machine, (fsm_tag_id){index}));
}

static json_t *switch_json(const fsm_machine *machine, uint32_t index)
{
    fsm_switch_pair pair = fsm_machine_switch_pair(machine, index - 1);
    return json_pack("{so so so}", "table", text_json(pair.table), "left",
                     name_json(machine, pair.left), "right", name_json(machine, pair.right));
}

static json_t *list_json(const fsm_machine *machine, uint32_t count,
                         json_t *(*item)(const fsm_machine *, uint32_t))
{
    json_t *list = json_array();
    for (uint32_t index = 1; index <= count; index++) {
        if (json_array_append_new(list, item(machine, index)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

bool dump_json(const fsm_machine *machine, FILE *out)
{
    uint32_t pairs = 0;
    while (fsm_machine_switch_pair(machine, pairs).table) {
        pairs++;
    }
    json_t *json = json_pack(
        "{so so so so so so so so so}", "initial",
        name_json(machine, fsm_machine_state(machine, (fsm_state_id){0}).initial), "states",
        list_json(machine, fsm_machine_state_count(machine), state_json), "transitions",
        list_json(machine, fsm_machine_transition_count(machine), transition_json), "parameters",
        list_json(machine, fsm_machine_param_count(machine), param_json), "constants",
        list_json(machine, fsm_machine_constant_count(machine), constant_json), "requests",
        list_json(machine, fsm_machine_request_count(machine), request_json), "subsets",
        list_json(machine, fsm_machine_subset_count(machine), subset_json), "tags",
        list_json(machine, fsm_machine_tag_count(machine), tag_json), "switches",
        list_json(machine, pairs, switch_json));
    if (!json || !add_values(json_object_get(json, "states"), machine)) {
        json_decref(json);
        return false;
    }
    json_dumpf(json, out, JSON_INDENT(2) | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    fputc('\n', out);
    json_decref(json);
    return true;
}

// A machine in Graphviz's language. State N is node sN; one with children is cluster_N, and its
// node is the dot inside from which the arrow to its initial state leaves. In an SVG the node or
// cluster has the id sN, and the arrows of transition N have the class tN.

#define LABEL_WIDTH 28 // after this a label's line is broken at the next "and" or "or"
#define LONGEST_LABEL 2000
#define TAGS_A_LINE 3
#define MANY_TRANSITIONS 200 // beyond which a machine is drawn with less detail
#define MANY_ARROWS 500      // beyond which even that takes minutes, if done with care
#define FUNNEL_LEAST 24      // arrows into a state, and
#define FUNNEL_RATIO 4       // times as many as leave it, for them to be drawn as one

struct graph {
    const fsm_machine *machine;
    FILE *out;
    bool is_large;
    uint32_t arrow_count; ///< Of those that are drawn singly.
    struct traffic {
        uint32_t in, out;
    } * traffic; ///< By state.
};

/// Arrows from everywhere, such as those to a death, would hide all else and slow the layout.
static bool is_funnel(const struct graph *graph, uint32_t state)
{
    struct traffic traffic = graph->traffic[state];
    return graph->is_large && state && traffic.in >= FUNNEL_LEAST &&
           traffic.in > FUNNEL_RATIO * traffic.out;
}

static void count_traffic(struct graph *graph)
{
    const fsm_machine *machine = graph->machine;
    for (fsm_transition_id id = {1}; id.index <= fsm_machine_transition_count(machine);
         id.index++) {
        graph->traffic[fsm_machine_transition(machine, id).from.index].out++;
        for (uint32_t n = 0, to; (to = fsm_machine_target(machine, id, n).index) || n == 0; n++) {
            graph->traffic[to].in++;
        }
    }
    for (uint32_t id = 0; id <= fsm_machine_state_count(machine); id++) {
        graph->arrow_count += is_funnel(graph, id) ? 0 : graph->traffic[id].in;
    }
}

void dump_dot_text(FILE *out, const char *text, bool wrapped)
{
    char safe[LONGEST_LABEL];
    bot_text_copy(safe, sizeof safe, text);
    const char *line = safe;
    for (const char *c = safe; *c; c++) {
        bool is_joint = strncmp(c, " and ", 5) == 0 || strncmp(c, " or ", 4) == 0;
        if (wrapped && is_joint && c - line + (long)strlen(c) > LABEL_WIDTH) {
            fputs("\\n", out);
            line = c;
        } else if (*c == '&') {
            fputs("&amp;", out);
        } else {
            fprintf(out, *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
        }
    }
}

static void put_label(const struct graph *graph, fsm_state_id id)
{
    const fsm_machine *machine = graph->machine;
    FILE *out = graph->out;
    fsm_state_info state = fsm_machine_state(machine, id);
    fprintf(out, "id=s%u label=\"", id.index);
    dump_dot_text(out, state.name, false);
    if (state.kind >= FSM_STATE_HISTORY) {
        fputs(state.kind == FSM_STATE_HISTORY ? " (H)" : " (H*)", out);
    }
    if (state.behaviour && strcmp(state.behaviour, state.name) != 0) {
        fputs("\\ndo / ", out);
        dump_dot_text(out, state.behaviour, false);
    }
    const char *tag;
    for (uint32_t n = 0; !graph->is_large && (tag = state_tag_name(machine, id, n)); n++) {
        fputs(n % TAGS_A_LINE ? " #" : "\\n#", out);
        dump_dot_text(out, tag, false);
    }
    fputc('"', out);
}

static void put_children(const struct graph *graph, uint32_t parent, int indent)
{
    const fsm_machine *machine = graph->machine;
    FILE *out = graph->out;
    uint32_t last = parent + fsm_machine_state(machine, (fsm_state_id){parent}).descendant_count;
    for (uint32_t id = parent + 1; id <= last; id++) {
        fsm_state_info state = fsm_machine_state(machine, (fsm_state_id){id});
        if (!state.descendant_count) {
            fprintf(out, "%*ss%u [", indent, "", id);
            put_label(graph, (fsm_state_id){id});
            fputs(state.kind == FSM_STATE_FINAL     ? ", peripheries=2];\n"
                  : state.kind >= FSM_STATE_HISTORY ? ", shape=ellipse, fillcolor=white];\n"
                                                    : "];\n",
                  out);
            continue;
        }
        bool is_parallel = state.kind == FSM_STATE_PARALLEL;
        fprintf(out, "%*ssubgraph cluster_%u {\n%*s", indent, "", id, indent + 2, "");
        put_label(graph, (fsm_state_id){id});
        fprintf(out, "; style=\"rounded%s\";\n%*ss%u [shape=point, fillcolor=black%s];\n",
                is_parallel ? ",dashed" : "", indent + 2, "", id,
                is_parallel ? ", style=invis" : "");
        put_children(graph, id, indent + 2);
        fprintf(out, "%*s}\n", indent, "");
        id += state.descendant_count;
    }
}

/// Makes an arrow end at the border of a state with children, unless it lies within that.
static void put_clip(FILE *out, const fsm_machine *machine, const char *end, uint32_t state,
                     uint32_t other)
{
    uint32_t descendants = fsm_machine_state(machine, (fsm_state_id){state}).descendant_count;
    if (state && descendants && (other < state || other > state + descendants)) {
        fprintf(out, ", %s=cluster_%u", end, state);
    }
}

static bool put_transition(const struct graph *graph, fsm_transition_id id)
{
    const fsm_machine *machine = graph->machine;
    FILE *out = graph->out;
    fsm_transition_info transition = fsm_machine_transition(machine, id);
    uint32_t from = transition.from.index;
    char *reason = transition_reason(machine, id);
    if (!reason) {
        return false;
    }
    // One with no target is drawn as a dotted loop.
    for (uint32_t n = 0, to; (to = fsm_machine_target(machine, id, n).index) || n == 0; n++) {
        if (is_funnel(graph, to)) {
            continue;
        }
        fprintf(out, from ? "  s%u" : "  any", from);
        fprintf(out, to || from ? " -> s%u" : " -> any", to ? to : from);
        fprintf(out, " [class=t%u, style=%s%s", id.index,
                transition.transit ? "bold"
                : to               ? "solid"
                                   : "dotted",
                transition.kind == FSM_NORMAL ? ", arrowhead=empty" : "");
        if (!transition.on_request && graph->arrow_count <= MANY_ARROWS) {
            fputs(", label=\" ", out);
            dump_dot_text(out, reason, true);
            fputs(" \"", out);
        }
        put_clip(out, machine, "ltail", from, to ? to : from);
        put_clip(out, machine, "lhead", to, from);
        fputs("];\n", out);
    }
    free(reason);
    return true;
}

/// One arrow that stands for all that lead to `state`.
static void put_funnel(const struct graph *graph, uint32_t state)
{
    const fsm_machine *machine = graph->machine;
    FILE *out = graph->out;
    fprintf(out,
            "  many%u [label=\"%u transitions\", style=\"rounded,dashed\"];\n"
            "  many%u -> s%u [penwidth=3, class=\"funnel",
            state, graph->traffic[state].in, state, state);
    for (fsm_transition_id id = {1}; id.index <= fsm_machine_transition_count(machine);
         id.index++) {
        for (uint32_t n = 0, to; (to = fsm_machine_target(machine, id, n).index); n++) {
            if (to == state) {
                fprintf(out, " t%u", id.index);
            }
        }
    }
    fputc('"', out);
    put_clip(out, machine, "lhead", state, 0);
    fputs("];\n", out);
}

static bool is_flat(const fsm_machine *machine)
{
    for (fsm_state_id id = {1}; id.index <= fsm_machine_state_count(machine); id.index++) {
        if (fsm_machine_state(machine, id).parent.index) {
            return false;
        }
    }
    return true;
}

static void put_settings(const struct graph *graph)
{
    FILE *out = graph->out;
    fputs("  compound=true; newrank=true; nodesep=0.5; ranksep=0.6; fontname=\"Helvetica\"; "
          "labeljust=l;\n"
          "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef3fa\", "
          "fontname=\"Helvetica\"];\n"
          "  edge [fontname=\"Helvetica\", fontsize=10, color=\"#555555\"];\n",
          out);
    if (graph->is_large) {
        fputs("  rankdir=LR; nodesep=0.12; ranksep=0.9; node [height=0.3];\n"
              "  nslimit=4; nslimit1=4; mclimit=0.5;\n",
              out);
    }
    if (graph->arrow_count > MANY_ARROWS) {
        // Springs are far quicker than ranks, and those of fdp know of nesting.
        fputs(is_flat(graph->machine)
                  ? "  layout=neato; overlap=false; outputorder=edgesfirst; edge [len=3];\n"
                  : "  layout=fdp; splines=line;\n",
              out);
    }
}

static bool put_graph(const struct graph *graph)
{
    const fsm_machine *machine = graph->machine;
    FILE *out = graph->out;
    fputs("digraph machine {\n", out);
    put_settings(graph);
    fputs("  s0 [shape=point, fillcolor=black];\n", out);
    put_children(graph, 0, 2);
    for (uint32_t id = 0; id <= fsm_machine_state_count(machine); id++) {
        for (uint32_t n = 0, initial;
             (initial = fsm_machine_initial(machine, (fsm_state_id){id}, n).index); n++) {
            fprintf(out, "  s%u -> s%u [weight=4", id, initial);
            put_clip(out, machine, "lhead", initial, id);
            fputs("];\n", out);
        }
        if (is_funnel(graph, id)) {
            put_funnel(graph, id);
        }
    }
    if (graph->traffic[0].out) {
        fputs("  any [label=\"any state\", style=\"rounded,dashed\"];\n", out);
    }
    bool ok = true;
    for (fsm_transition_id id = {1}; ok && id.index <= fsm_machine_transition_count(machine);
         id.index++) {
        ok = put_transition(graph, id);
    }
    fputs("}\n", out);
    return ok;
}

bool dump_dot(const fsm_machine *machine, FILE *out)
{
    struct graph graph = {
        .machine = machine,
        .out = out,
        .is_large = fsm_machine_transition_count(machine) > MANY_TRANSITIONS,
        .traffic = calloc(fsm_machine_state_count(machine) + 1, sizeof *graph.traffic),
    };
    if (!graph.traffic) {
        return false;
    }
    count_traffic(&graph);
    bool ok = put_graph(&graph);
    free(graph.traffic);
    return ok;
}
