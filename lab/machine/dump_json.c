// A machine as JSON. Packing fails as a whole if any part is NULL for want of memory.
#include "base/c_locale.h"
#include "lab/machine/dump.h"

#include <botwright/bot/base.h>

#include <float.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    return json_pack("{so ss so so so sb so so so}", "name", text_json(state.name), "kind",
                     state_kind_name(state), "parent", name_json(machine, state.parent), "initial",
                     name_json(machine, state.initial), "behaviour", text_json(state.behaviour),
                     "fails", state.fails, "tags", names_json(machine, id, state_tag_name),
                     "only_for", names_json(machine, id, fsm_machine_only_for), "parts",
                     names_json(machine, id, fsm_machine_part));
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
        "{so so so so so so so so}", "initial",
        name_json(machine, fsm_machine_state(machine, (fsm_state_id){0}).initial), "states",
        list_json(machine, fsm_machine_state_count(machine), state_json), "transitions",
        list_json(machine, fsm_machine_transition_count(machine), transition_json), "parameters",
        list_json(machine, fsm_machine_param_count(machine), param_json), "requests",
        list_json(machine, fsm_machine_request_count(machine), request_json), "subsets",
        list_json(machine, fsm_machine_subset_count(machine), subset_json), "tags",
        list_json(machine, fsm_machine_tag_count(machine), tag_json), "switches",
        list_json(machine, pairs, switch_json));
    if (!json) {
        return false;
    }
    json_dumpf(json, out, JSON_INDENT(2) | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    fputc('\n', out);
    json_decref(json);
    return true;
}
