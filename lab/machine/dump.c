// A machine in words.
#include "lab/machine/dump.h"

#include "base/c_locale.h"

#include <botwright/fsm/language.h>

#include <stdlib.h>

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

const char *state_tag_name(const fsm_machine *machine, fsm_state_id state, uint32_t n)
{
    fsm_tag_id tag = fsm_machine_state_tag(machine, state, n);
    return tag.index ? fsm_machine_tag_name(machine, tag) : NULL;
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
    print_routing(out, machine);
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
