// A machine in Graphviz's language. State N is node sN; one with children is cluster_N, and its
// node is the dot inside from which the arrow to its initial state leaves.
#include "lab/dump.h"

#include <botwright/bot/base.h>
#include <botwright/fsm/builder.h>

#include <stdlib.h>
#include <string.h>

#define LABEL_WIDTH 28 // after this a label's line is broken at the next "and" or "or"
#define LONGEST_LABEL 2000
#define TAGS_A_LINE 3
#define MANY_TRANSITIONS 200 // beyond which a careful layout takes minutes

/// Writes text so that within quotes it stays text.
static void put_escaped(FILE *out, const char *text, bool wrapped)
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

static void put_label(FILE *out, const fsm_machine *machine, fsm_state_id id)
{
    fsm_state_info state = fsm_machine_state(machine, id);
    fputs("label=\"", out);
    put_escaped(out, state.name, false);
    if (state.kind >= FSM_STATE_HISTORY) {
        fputs(state.kind == FSM_STATE_HISTORY ? " (H)" : " (H*)", out);
    }
    if (state.behaviour && strcmp(state.behaviour, state.name) != 0) {
        fputs("\\ndo / ", out);
        put_escaped(out, state.behaviour, false);
    }
    const char *tag;
    for (uint32_t n = 0; (tag = state_tag_name(machine, id, n)); n++) {
        fputs(n % TAGS_A_LINE ? " #" : "\\n#", out);
        put_escaped(out, tag, false);
    }
    fputc('"', out);
}

static void put_children(FILE *out, const fsm_machine *machine, uint32_t parent, int indent)
{
    uint32_t last = parent + fsm_machine_state(machine, (fsm_state_id){parent}).descendant_count;
    for (uint32_t id = parent + 1; id <= last; id++) {
        fsm_state_info state = fsm_machine_state(machine, (fsm_state_id){id});
        if (!state.descendant_count) {
            fprintf(out, "%*ss%u [", indent, "", id);
            put_label(out, machine, (fsm_state_id){id});
            fputs(state.kind == FSM_STATE_FINAL     ? ", peripheries=2];\n"
                  : state.kind >= FSM_STATE_HISTORY ? ", shape=ellipse, fillcolor=white];\n"
                                                    : "];\n",
                  out);
            continue;
        }
        bool is_parallel = state.kind == FSM_STATE_PARALLEL;
        fprintf(out, "%*ssubgraph cluster_%u {\n%*s", indent, "", id, indent + 2, "");
        put_label(out, machine, (fsm_state_id){id});
        fprintf(out, "; style=\"rounded%s\";\n%*ss%u [shape=point, fillcolor=black%s];\n",
                is_parallel ? ",dashed" : "", indent + 2, "", id,
                is_parallel ? ", style=invis" : "");
        put_children(out, machine, id, indent + 2);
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

static bool put_transition(FILE *out, const fsm_machine *machine, fsm_transition_id id)
{
    fsm_transition_info transition = fsm_machine_transition(machine, id);
    uint32_t from = transition.from.index;
    char *reason = transition_reason(machine, id);
    if (!reason) {
        return false;
    }
    // One with no target is drawn as a dotted loop.
    for (uint32_t n = 0, to; (to = fsm_machine_target(machine, id, n).index) || n == 0; n++) {
        fprintf(out, from ? "  s%u" : "  any", from);
        fprintf(out, to || from ? " -> s%u" : " -> any", to ? to : from);
        fprintf(out, " [style=%s%s",
                transition.transit ? "bold"
                : to               ? "solid"
                                   : "dotted",
                transition.kind == FSM_NORMAL ? ", arrowhead=empty" : "");
        if (!transition.on_request) {
            fputs(", label=\" ", out);
            put_escaped(out, reason, true);
            fputs(" \"", out);
        }
        put_clip(out, machine, "ltail", from, to ? to : from);
        put_clip(out, machine, "lhead", to, from);
        fputs("];\n", out);
    }
    free(reason);
    return true;
}

bool dump_dot(const fsm_machine *machine, FILE *out)
{
    fputs("digraph machine {\n"
          "  compound=true; newrank=true; nodesep=0.5; ranksep=0.6; fontname=\"Helvetica\"; "
          "labeljust=l;\n"
          "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#eef3fa\", "
          "fontname=\"Helvetica\"];\n"
          "  edge [fontname=\"Helvetica\", fontsize=10, color=\"#555555\"];\n"
          "  s0 [shape=point, fillcolor=black];\n",
          out);
    if (fsm_machine_transition_count(machine) > MANY_TRANSITIONS) {
        fputs("  nslimit=1; nslimit1=1; mclimit=0.2; splines=line;\n", out);
    }
    put_children(out, machine, 0, 2);
    for (uint32_t id = 0; id <= fsm_machine_state_count(machine); id++) {
        for (uint32_t n = 0, initial;
             (initial = fsm_machine_initial(machine, (fsm_state_id){id}, n).index); n++) {
            fprintf(out, "  s%u -> s%u [weight=4", id, initial);
            put_clip(out, machine, "lhead", initial, id);
            fputs("];\n", out);
        }
    }
    bool ok = true;
    bool has_any = false;
    for (fsm_transition_id id = {1}; ok && id.index <= fsm_machine_transition_count(machine);
         id.index++) {
        if (!has_any && !fsm_machine_transition(machine, id).from.index) {
            fputs("  any [label=\"any state\", style=\"rounded,dashed\"];\n", out);
            has_any = true;
        }
        ok = put_transition(out, machine, id);
    }
    fputs("}\n", out);
    return ok;
}
