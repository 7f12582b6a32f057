// Path finding over the graph of any level.
//
// The search is Dijkstra's, since teleporters and jump pads spoil any estimate by distance. It goes
// only as far as it is asked to, and carries on from there at the next question.
#ifndef BOT_NAVIGATION_PATH_FINDING_H
#define BOT_NAVIGATION_PATH_FINDING_H

#include <botwright/bot/level.h>

/// What the bot has been told or has learnt about a link.
struct link_note {
    float delay;           ///< Seconds by which it is slower than it looks.
    float cost;            ///< Seconds that the bot itself adds.
    fsm_time closed_until; ///< 0 if it is not closed by order.
    int failures;          ///< Since it last worked.
};

struct router {
    const bot_level *level;
    const bot_link *links; ///< The level's, when the router was opened.
    bot_team team;
    uint32_t start; ///< The node that the search began in, or 0.
    bot_vec origin;
    uint32_t search; ///< Tells this search's visits from those of earlier ones.
    struct visit *visits;
    struct lead *leads; ///< A binary heap of the nodes to look at next.
    size_t lead_count;
    uint32_t *promising; ///< Room to list the links of any one node.
    size_t links_seen;   ///< Those that leave the nodes which this search has reached.

    /// Few links have a note, so they lie together. Note 0 is blank, and stands for all the others.
    struct link_note *notes;
    uint32_t note_count;
    uint32_t *note_numbers; ///< By link.
    float *tolls; ///< For each mover, from 1: seconds that it adds to the links that it bars.
    unsigned closed_kinds; ///< A bit for each bot_link_kind.
    fsm_time next_opening; ///< The earliest `closed_until`, or 0.
};

/// The direction from its start to its end, on the level; zero if it is sheer.
bot_vec link_heading(const bot_link *link);

/// The direction in which a link's `left` is measured.
bot_vec link_left(const bot_link *link);

/// How far to move both ends of a link sideways, to cross it as near as may be to `point`.
bot_vec link_shift(const bot_link *link, bot_vec point);

/// The door that bars a link, or 0. A link that leads away from its door is not barred.
uint32_t link_door(const bot_level *level, const bot_link *link);

/// Makes a router, which starts as zeros, ready for a level. False when out of memory.
bool router_open(struct router *router, const bot_level *level);
void router_close(struct router *router);

/// The node in which `point` is, or 0.
uint32_t router_locate(const struct router *router, bot_vec point);

/// Says where routes begin. The search so far is kept if that is much the same place.
void router_begin(struct router *router, uint32_t node, bot_vec origin, bot_team team);

/// Seconds to `point`, which is in `node`; INFINITY if no route leads there. The search goes no
/// further than `most` seconds, so a longer route may give INFINITY as well.
float router_seconds(struct router *router, uint32_t node, bot_vec point, float most);

/// Whether a body without inertia can walk straight from `origin`, in the node where routes begin,
/// to `point` in `node`, across wide links that are open and cost nothing extra. The search, which
/// crosses each link where it is nearest, would miss that line. If `links` is not NULL, they are
/// written there, and their number to `count`.
bool router_goes_straight(const struct router *router, bot_vec origin, uint32_t node, bot_vec point,
                          uint32_t *links, size_t *count);

/// Whether the search begins in a pocket from which routes lead to next to nothing of the level.
bool router_is_stranded(struct router *router);

/// Seconds to go straight from one point to another within a node.
static inline float router_crossing_seconds(const struct router *router, uint32_t node,
                                            bot_vec from, bot_vec to)
{
    const bot_level *level = router->level;
    return bot_distance(from, to) / level->run_speed *
           (node && level->nodes[node].water ? 2.0F : 1.0F);
}

/// How a link is taken from a point in the node that it leaves.
struct passage {
    float approach_seconds; ///< To where the link is entered.
    bot_vec end;
};

static inline struct passage router_pass(const struct router *router, uint32_t node, bot_vec from,
                                         const bot_link *link)
{
    // On a grid, a link has no width and begins just where the one before it has ended.
    if (link->left == 0 && link->right == 0 && from.x == link->start.x && from.y == link->start.y &&
        from.z == link->start.z) {
        return (struct passage){0, link->end};
    }
    bot_vec shift = link_shift(link, from);
    return (struct passage){
        router_crossing_seconds(router, node, from, bot_vec_add(link->start, shift)),
        bot_vec_add(link->end, shift)};
}

static inline const struct link_note *router_note(const struct router *router, uint32_t link)
{
    return &router->notes[router->note_numbers[link]];
}

/// Makes routes shun a link for as long as a detour takes less than `seconds` more.
void router_delay(struct router *router, uint32_t link, float seconds);

/// True if that changes it.
bool router_set_cost(struct router *router, uint32_t link, float seconds);

/// Halves every delay, since what blocked a link may have moved.
void router_relent(struct router *router);

/// Keeps routes off a link until a time, or with 0 lets them on again.
void router_close_link(struct router *router, uint32_t link, fsm_time until);
void router_close_kind(struct router *router, bot_link_kind kind, bool closed);

/// INFINITY keeps routes off the links that the mover bars.
void router_set_toll(struct router *router, uint32_t mover, float seconds);

/// Opens the links whose time has come.
void router_reopen(struct router *router, fsm_time now);

/// Notes how an attempt at a link went. One that fails several times running is closed for good.
void router_note_attempt(struct router *router, uint32_t link, bool worked);

bool router_is_open(const struct router *router, uint32_t link);

/// Writes the links that lead to a node just found to have a route, and returns how many they are:
/// fewer than the level has nodes.
size_t router_path(const struct router *router, uint32_t node, uint32_t *links);

/// The last link of the route to a node, which becomes the node that this link leaves. NULL at the
/// start, or if the search has not reached it.
const bot_link *router_step_back(const struct router *router, uint32_t *node);

#endif
