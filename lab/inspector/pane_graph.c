// A machine in Graphviz's language, as the page's pane wants it. Unlike that of `dump --dot`, this
// graph is made for a space of a known size, may have parents folded, and has no words on its
// arrows: the page writes those where there is room at its present zoom.
//
// State N is node sN, or cluster_N if its children are shown, and either has the id sN. The
// transitions between two states share one arrow, which has the class tN for each of them.
#include "base/array.h"
#include "lab/inspector/inspector.h"
#include "lab/machine/dump.h"

#include <stdlib.h>

#define PANE_INCHES "6.3,5.7" // at 72 pixels each: the pane in a window of 1280 by 720
#define MOST_SPREAD 16        // states that are spread over the pane; more would only lie far apart
#define FEW_ARROWS 12         // up to which each gets room for its words
#define LINE_LENGTH 18        // characters
#define MOST_LINES 4
#define MANY_ARROWS 200 // beyond which the layout is done with less care
#define TOO_MANY_TO_RANK 500
#define FUNNEL_LEAST 24 // arrows into a state, and
#define FUNNEL_RATIO 4  // times as many as leave it, for them to be drawn as one
#define FROM_EVERYWHERE UINT32_MAX

struct arrow {
    uint32_t from, to; ///< States on show; 0 is "any state".
    uint32_t transition;
};

struct place {
    uint32_t shown_as; ///< The state itself, or the folded parent that hides it.
    bool is_open;      ///< Its children are shown.
    bool has_point;    ///< Arrows between it and its own descendants end at a point inside it.
    uint32_t in, out;  ///< Counts of transitions.
};

struct pane_graph {
    const fsm_machine *machine;
    FILE *out;
    struct place *places; ///< By state.
    uint32_t shown_count;
    bool has_clusters;
    struct arrow *arrows;
    size_t arrow_count, arrow_room;
    size_t drawn_count; ///< Those between the same two states count as one.
};

static fsm_state_info state_of(const fsm_machine *machine, uint32_t state)
{
    return fsm_machine_state(machine, (fsm_state_id){state});
}

/// A state holds itself too.
static bool holds(const fsm_machine *machine, uint32_t outer, uint32_t inner)
{
    return inner >= outer && inner <= outer + state_of(machine, outer).descendant_count;
}

/// The states within a parallel one are active together, so they open and fold together.
static bool is_within_parallel(const fsm_machine *machine, uint32_t state)
{
    do {
        state = state_of(machine, state).parent.index;
    } while (state && state_of(machine, state).kind != FSM_STATE_PARALLEL);
    return state != 0;
}

bool pane_graph_can_open(const fsm_machine *machine, uint32_t state)
{
    return state_of(machine, state).descendant_count && !is_within_parallel(machine, state);
}

static void place_states(struct pane_graph *graph, uint32_t open)
{
    const fsm_machine *machine = graph->machine;
    graph->places[0].is_open = true;
    for (uint32_t id = 1; id <= fsm_machine_state_count(machine); id++) {
        fsm_state_info state = state_of(machine, id);
        const struct place *parent = &graph->places[state.parent.index];
        struct place *place = &graph->places[id];
        place->shown_as = parent->is_open ? id : parent->shown_as;
        place->is_open = parent->is_open && state.descendant_count &&
                         (open == PANE_GRAPH_WHOLE || holds(machine, id, open) ||
                          is_within_parallel(machine, id));
        graph->shown_count += parent->is_open;
        graph->has_clusters |= place->is_open;
    }
}

/// A transition with no target is a loop. One that lies wholly within a folded parent is left out.
static bool add_arrow(struct pane_graph *graph, fsm_transition_id id, uint32_t target)
{
    uint32_t source = fsm_machine_transition(graph->machine, id).from.index;
    target = target ? target : source;
    struct arrow arrow = {graph->places[source].shown_as, graph->places[target].shown_as, id.index};
    if (arrow.from == arrow.to && (arrow.from != source || arrow.to != target)) {
        return true;
    }
    if (!ARRAY_RESERVE(graph->arrows, graph->arrow_room, graph->arrow_count + 1)) {
        return false;
    }
    graph->arrows[graph->arrow_count++] = arrow;
    struct place *from = &graph->places[arrow.from], *to = &graph->places[arrow.to];
    from->out++;
    to->in++;
    from->has_point |= from->is_open && holds(graph->machine, arrow.from, arrow.to);
    to->has_point |= to->is_open && holds(graph->machine, arrow.to, arrow.from);
    return true;
}

static int compare_arrows(const void *left, const void *right)
{
    const struct arrow *a = left, *b = right;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from)
           : a->to != b->to   ? (a->to > b->to) - (a->to < b->to)
                              : (a->transition > b->transition) - (a->transition < b->transition);
}

static bool gather_arrows(struct pane_graph *graph)
{
    const fsm_machine *machine = graph->machine;
    for (fsm_transition_id id = {1}; id.index <= fsm_machine_transition_count(machine);
         id.index++) {
        for (uint32_t n = 0, to; (to = fsm_machine_target(machine, id, n).index) || n == 0; n++) {
            if (!add_arrow(graph, id, to)) {
                return false;
            }
        }
    }
    // Arrows from everywhere, such as those to a death, would hide all else and slow the layout.
    for (size_t i = 0; i < graph->arrow_count; i++) {
        const struct place *to = &graph->places[graph->arrows[i].to];
        if (graph->arrows[i].to && to->in >= FUNNEL_LEAST && to->in > FUNNEL_RATIO * to->out) {
            graph->arrows[i].from = FROM_EVERYWHERE;
        }
    }
    if (graph->arrows) {
        qsort(graph->arrows, graph->arrow_count, sizeof *graph->arrows, compare_arrows);
    }
    return true;
}

/// How many transitions, from the `first` on, share its arrow.
static size_t sharing(const struct pane_graph *graph, size_t first)
{
    const struct arrow *arrows = graph->arrows;
    size_t end = first + 1;
    while (end < graph->arrow_count && arrows[end].from == arrows[first].from &&
           arrows[end].to == arrows[first].to) {
        end++;
    }
    return end - first;
}

static void put_settings(const struct pane_graph *graph)
{
    fputs("compound=true; newrank=true; nodesep=0.25; ranksep=0.36; pad=0; labeljust=l;\n"
          "fontname=Helvetica; fontsize=13; edge [arrowsize=0.7];\n"
          "node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=13, "
          "height=0.36, margin=\"0.14,0.04\"];\n",
          graph->out);
    fputs(graph->shown_count <= MOST_SPREAD ? "ratio=fill; size=\"" PANE_INCHES "\";\n"
                                            : "ranksep=0.5;\n",
          graph->out);
    if (graph->drawn_count > MANY_ARROWS) {
        fputs("rankdir=LR; nodesep=0.15; ranksep=1.4; nslimit=4; nslimit1=4; mclimit=0.5;\n",
              graph->out);
    }
    if (graph->drawn_count > TOO_MANY_TO_RANK) {
        // Springs are far quicker than ranks, and those of fdp know of nesting.
        fputs(graph->has_clusters ? "layout=fdp; splines=line;\n"
                                  : "layout=neato; overlap=false; edge [len=3];\n",
              graph->out);
    }
}

static bool is_initial(const fsm_machine *machine, uint32_t state)
{
    fsm_state_id parent = state_of(machine, state).parent;
    uint32_t initial;
    for (uint32_t n = 0; (initial = fsm_machine_initial(machine, parent, n).index); n++) {
        if (holds(machine, state, initial)) {
            return state_of(machine, parent.index).kind != FSM_STATE_PARALLEL;
        }
    }
    return false;
}

static void put_name(const struct pane_graph *graph, uint32_t id)
{
    fsm_state_info state = state_of(graph->machine, id);
    bool is_folded = state.descendant_count && !graph->places[id].is_open;
    fprintf(graph->out, "id=s%u class=\"state%s%s\" label=\"", id, is_folded ? " folded" : "",
            is_initial(graph->machine, id) ? " initial" : "");
    dump_dot_text(graph->out, state.name, false);
    if (is_folded) {
        fprintf(graph->out, " +%u", state.descendant_count);
    } else if (state.kind >= FSM_STATE_HISTORY) {
        fputs(state.kind == FSM_STATE_HISTORY ? " (H)" : " (H*)", graph->out);
    }
    fputc('"', graph->out);
}

static void put_children(const struct pane_graph *graph, uint32_t parent)
{
    FILE *out = graph->out;
    uint32_t last = parent + state_of(graph->machine, parent).descendant_count;
    for (uint32_t id = parent + 1; id <= last; id++) {
        fsm_state_info state = state_of(graph->machine, id);
        if (graph->places[id].is_open) {
            fprintf(out, "subgraph cluster_%u {\n", id);
            put_name(graph, id);
            fprintf(out, " margin=12 style=\"rounded%s\";\n",
                    state.kind == FSM_STATE_PARALLEL ? ",dashed" : "");
            if (graph->places[id].has_point) {
                fprintf(out, "s%u [id=point%u, shape=point, height=0.1, fillcolor=black];\n", id,
                        id);
            }
            put_children(graph, id);
            fputs("}\n", out);
        } else {
            fprintf(out, "s%u [", id);
            put_name(graph, id);
            fputs(state.kind == FSM_STATE_FINAL ? " peripheries=2];\n" : "];\n", out);
        }
        id += state.descendant_count;
    }
}

/// Graphviz joins only nodes, so an arrow of a cluster is aimed at one inside, and cut short.
static uint32_t node_for(const struct pane_graph *graph, uint32_t state)
{
    while (state && graph->places[state].is_open && !graph->places[state].has_point) {
        uint32_t initial = state_of(graph->machine, state).initial.index;
        state = initial > state ? graph->places[initial].shown_as : state + 1;
    }
    return state;
}

/// Whether an arrow runs from outside to the border of an open parent, or the other way.
static bool ends_at_border(const struct pane_graph *graph, uint32_t state, uint32_t other)
{
    return state && state != FROM_EVERYWHERE && graph->places[state].is_open &&
           !holds(graph->machine, state, other);
}

/// A state that is joined to an open parent is ranked above it, whichever way the arrow points.
/// Beside the parent, it would leave the arrow next to no length.
static void put_ends(const struct pane_graph *graph, uint32_t from, uint32_t to)
{
    FILE *out = graph->out;
    bool is_upward = ends_at_border(graph, from, to) && !ends_at_border(graph, to, from);
    uint32_t upper = is_upward ? to : from, lower = is_upward ? from : to;
    if (upper == FROM_EVERYWHERE) {
        fprintf(out, "many%u -> s%u [penwidth=3", to, node_for(graph, lower));
    } else {
        fprintf(out, "s%u -> s%u [%s", node_for(graph, upper), node_for(graph, lower),
                is_upward ? "dir=back" : "");
    }
    if (ends_at_border(graph, upper, lower)) {
        fprintf(out, " ltail=cluster_%u", upper);
    }
    if (ends_at_border(graph, lower, upper)) {
        fprintf(out, " lhead=cluster_%u", lower);
    }
}

/// An empty label, which keeps room for the page's words. Among few arrows it is as large as they
/// are. Among more it only parts the arrows, and lengthens one that a parent's border cuts short.
static void put_room(const struct pane_graph *graph, const struct arrow *arrows, size_t count)
{
    size_t columns = 0, lines = 0;
    if (graph->drawn_count <= FEW_ARROWS) {
        for (size_t i = 0; i < count; i++) {
            fsm_transition_id transition = {arrows[i].transition};
            size_t length = fsm_machine_reason(graph->machine, transition, NULL, 0);
            columns = length > columns ? length : columns;
            lines += length / LINE_LENGTH + 1;
        }
    } else if (ends_at_border(graph, arrows->from, arrows->to) ||
               ends_at_border(graph, arrows->to, arrows->from)) {
        lines = 2;
    }
    fprintf(graph->out,
            " label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"0\"><tr>"
            "<td width=\"%zu\" height=\"%zu\"></td></tr></table>>",
            8 + 6 * (columns < LINE_LENGTH ? columns : LINE_LENGTH),
            1 + 11 * (lines < MOST_LINES ? lines : MOST_LINES));
}

static void put_arrow(const struct pane_graph *graph, const struct arrow *arrows, size_t count)
{
    FILE *out = graph->out;
    if (arrows->from == FROM_EVERYWHERE) {
        fprintf(out, "many%u [label=\"%zu transitions\", style=\"rounded,dashed\"];\n", arrows->to,
                count);
    }
    put_ends(graph, arrows->from, arrows->to);
    if (graph->drawn_count <= MANY_ARROWS) {
        put_room(graph, arrows, count);
    }
    bool all_wait = true, all_stay = true;
    fputs(" class=\"", out);
    for (size_t i = 0; i < count; i++) {
        fsm_transition_info transition =
            fsm_machine_transition(graph->machine, (fsm_transition_id){arrows[i].transition});
        all_wait &= transition.kind == FSM_NORMAL;
        all_stay &= !transition.to.index;
        fprintf(out, "%st%u", i ? " " : "", arrows[i].transition);
    }
    fprintf(out, "\"%s%s];\n", all_wait ? " arrowhead=empty arrowtail=empty" : "",
            all_stay ? " style=dotted" : "");
}

bool pane_graph_write(const fsm_machine *machine, uint32_t open, FILE *out)
{
    struct pane_graph graph = {
        .machine = machine,
        .out = out,
        .places = calloc(fsm_machine_state_count(machine) + 1, sizeof *graph.places),
    };
    if (!graph.places) {
        return false;
    }
    place_states(&graph, open);
    bool ok = gather_arrows(&graph);
    if (ok) {
        for (size_t i = 0; i < graph.arrow_count; i += sharing(&graph, i)) {
            graph.drawn_count++;
        }
        fputs("digraph machine {\n", out);
        put_settings(&graph);
        if (graph.places[0].out) {
            fputs("s0 [label=\"any state\", style=\"rounded,dashed\"];\n", out);
        }
        put_children(&graph, 0);
        for (size_t i = 0, count; i < graph.arrow_count; i += count) {
            count = sharing(&graph, i);
            put_arrow(&graph, &graph.arrows[i], count);
        }
        fputs("}\n", out);
    }
    free(graph.arrows);
    free(graph.places);
    return ok;
}
