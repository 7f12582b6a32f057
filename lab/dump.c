// A machine in words and as JSON.
#include "lab/dump.h"

#include <botwright/bot/base.h>
#include <botwright/fsm/language.h>

#include <float.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *state_kind_name(fsm_state_info state)
{
    static const char *const names[] = {"atomic", "parallel", "final", "history", "deepHistory"};
    return state.kind == FSM_STATE_PLAIN && state.descendant_count ? "compound" : names[state.kind];
}

const char *param_type_name(fsm_param_type type)
{
    static const char *const names[] = {"float", "bool", "trigger"};
    return names[type];
}

char *transition_reason(const fsm_machine *machine, fsm_transition_id transition)
{
    size_t size = fsm_machine_reason(machine, transition, NULL, 0) + 1;
    char *reason = malloc(size);
    if (reason) {
        fsm_machine_reason(machine, transition, reason, size);
    }
    return reason;
}

double shortest_decimal(float number)
{
    char digits[32];
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtof(digits, NULL) == number) {
            break;
        }
    }
    return strtod(digits, NULL);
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
}

// Words

static void print_param(FILE *out, fsm_param_info param)
{
    fprintf(out, "  %s: %s", param.name, param_type_name(param.type));
    if (param.type == FSM_PARAM_FLOAT) {
        fprintf(out, ", default %.9g", shortest_decimal(param.initial));
    } else if (param.type == FSM_PARAM_BOOL) {
        fprintf(out, ", default %s", param.initial != 0 ? "true" : "false");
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

/// Returns its indent.
static int print_state(FILE *out, const fsm_machine *machine, fsm_state_id id)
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
    if (id.index) {
        print_initial(out, machine, id, ", starts in");
    }
    fputc('\n', out);
    return indent;
}

bool dump_words(const fsm_machine *machine, FILE *out)
{
    // Each state's transitions as a list, in the order of declaration.
    uint32_t *first = calloc(fsm_machine_state_count(machine) + 1, sizeof *first);
    uint32_t *next = calloc(fsm_machine_transition_count(machine) + 1, sizeof *next);
    bool ok = first && next;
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
    fputs("States\n", out);
    for (uint32_t state = ok && first[0] ? 0 : 1; ok && state <= fsm_machine_state_count(machine);
         state++) {
        int indent = print_state(out, machine, (fsm_state_id){state});
        for (uint32_t id = first[state]; ok && id; id = next[id]) {
            ok = print_transition(out, machine, (fsm_transition_id){id}, indent + 2);
        }
    }
    free(first);
    free(next);
    return ok;
}

// JSON. Packing fails as a whole if any part is NULL for want of memory.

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

static json_t *state_json(const fsm_machine *machine, uint32_t index)
{
    fsm_state_info state = fsm_machine_state(machine, (fsm_state_id){index});
    return json_pack("{so ss so so so sb}", "name", text_json(state.name), "kind",
                     state_kind_name(state), "parent", name_json(machine, state.parent), "initial",
                     name_json(machine, state.initial), "behaviour", text_json(state.behaviour),
                     "fails", state.fails);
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
        "{so so so ss si sb sb so so sb}", "from", name_json(machine, transition.from), "to",
        name_json(machine, transition.to), "when", reason ? text_json(reason) : NULL, "kind",
        transition.kind == FSM_NORMAL ? "normal" : "interrupt", "priority", transition.priority,
        "reenter", transition.reenter, "internal", transition.local, "targets",
        targets_json(machine, (fsm_transition_id){index}), "event", text_json(transition.event),
        "eventless", transition.always);
    free(reason);
    return json;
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
    json_t *json = json_pack(
        "{so so so so s[] s[] s[]}", "initial",
        name_json(machine, fsm_machine_state(machine, (fsm_state_id){0}).initial), "states",
        list_json(machine, fsm_machine_state_count(machine), state_json), "transitions",
        list_json(machine, fsm_machine_transition_count(machine), transition_json), "parameters",
        list_json(machine, fsm_machine_param_count(machine), param_json), "requests", "subsets",
        "tags");
    if (!json) {
        return false;
    }
    json_dumpf(json, out, JSON_INDENT(2) | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    fputc('\n', out);
    json_decref(json);
    return true;
}
