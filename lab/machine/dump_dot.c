// A machine in Graphviz's language. State N is node sN; one with children is cluster_N, and its
// node is the dot inside from which the arrow to its initial state leaves. In an SVG the node or
// cluster has the id sN, and the arrows of transition N have the class tN.
#include "lab/machine/dump.h"

#include <botwright/bot/base.h>
#include <botwright/fsm/builder.h>

#include <stdlib.h>
#include <string.h>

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

static void put_label(const struct graph *graph, fsm_state_id id)
{
    const fsm_machine *machine = graph->machine;
    FILE *out = graph->out;
    fsm_state_info state = fsm_machine_state(machine, id);
    fprintf(out, "id=s%u label=\"", id.index);
    put_escaped(out, state.name, false);
    if (state.kind >= FSM_STATE_HISTORY) {
        fputs(state.kind == FSM_STATE_HISTORY ? " (H)" : " (H*)", out);
    }
    if (state.behaviour && strcmp(state.behaviour, state.name) != 0) {
        fputs("\\ndo / ", out);
        put_escaped(out, state.behaviour, false);
    }
    const char *tag;
    for (uint32_t n = 0; !graph->is_large && (tag = state_tag_name(machine, id, n)); n++) {
        fputs(n % TAGS_A_LINE ? " #" : "\\n#", out);
        put_escaped(out, tag, false);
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
