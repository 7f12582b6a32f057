// The server's navigation points and links, as a level's graph.
#include "bot/errors.h"
#include "connectors/gamebots/world.h"

#include <stdlib.h>
#include <string.h>

#define STEP_HEIGHT (35 * GB_SCALE)
#define BARRIER_REACH (200 * GB_SCALE) // a jump up from further away needs a run-up
#define HIGHEST_TAKE_OFF (680 * GB_SCALE)
#define HEIGHT_WEIGHT 3.0F // a waypoint on another floor is further than it looks
#define LIFT_SECONDS 2.0F  // a guess at the wait and the ride

enum {
    BODY_RADIUS = 25,
    BODY_HALF_HEIGHT = 44,
    CROUCHED_HALF_HEIGHT = 29,
};

enum link_flag {
    LINK_FLY = 2,
    LINK_SWIM = 4,
    LINK_JUMP = 8,
    LINK_SPECIAL = 32,
    LINK_LADDER = 64,
    LINK_FORBIDDEN = 128,
    LINK_HUMANS_ONLY = 512,
    LINK_REFUSED = LINK_FLY | LINK_SWIM | LINK_LADDER | LINK_FORBIDDEN | LINK_HUMANS_ONLY,
};

struct gb_waypoint {
    bot_id id;
    uint32_t node;
    bot_vec place;
    bool is_pad, is_teleporter, is_lift, needs_lift_jump;
};

struct gb_passage {
    uint32_t from; ///< A node.
    bot_id to;
    int flags;
    float take_off;
    bool is_low, is_barred;
};

/// Makes room for one more in an array that doubles whenever its count is a power of two.
static void *grow(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : realloc(array, (count ? 2 * count : 1) * size);
}

static bool contains(const char *text, const char *word)
{
    char part[BOT_NAME_SIZE];
    for (; *text; text++) {
        bot_text_copy(part, strlen(word) + 1, text);
        if (gb_same(part, word)) {
            return true;
        }
    }
    return false;
}

static bool add_waypoint(struct gb_graph *graph, const struct gb_message *message)
{
    struct gb_waypoint *all = grow(graph->waypoints, graph->waypoint_count, sizeof *all);
    if (!all) {
        return false;
    }
    graph->waypoints = all;
    struct gb_waypoint *waypoint = &all[graph->waypoint_count++];
    *waypoint = (struct gb_waypoint){
        .node = (uint32_t)graph->waypoint_count,
        .is_pad = gb_bool(message, "JumpPad", false),
        .is_teleporter = gb_bool(message, "Teleporter", false),
        .is_lift = gb_bool(message, "LiftCenter", false),
        .needs_lift_jump = gb_bool(message, "LiftJumpExit", false),
    };
    // One with no place is kept without its id, so that its links go to no other and none to it.
    if (gb_point(message, "Location", &waypoint->place)) {
        const char *name = gb_text(message, "Id");
        waypoint->id = gb_id_of(name);
        if (contains(name, "redflagbase")) {
            graph->bases[BOT_TEAM_RED] = waypoint->place;
        } else if (contains(name, "blueflagbase")) {
            graph->bases[BOT_TEAM_BLUE] = waypoint->place;
        }
    }
    return true;
}

static bool add_passage(struct gb_graph *graph, const struct gb_message *message)
{
    struct gb_passage *all = grow(graph->passages, graph->passage_count, sizeof *all);
    if (!all) {
        return false;
    }
    bot_vec jump = {0};
    gb_vector(message, "NeededJump", &jump);
    int height = gb_int(message, "CollisionH", BODY_HALF_HEIGHT);
    graph->passages = all;
    all[graph->passage_count++] = (struct gb_passage){
        .from = (uint32_t)graph->waypoint_count,
        .to = gb_id(message, "Id"),
        .flags = gb_int(message, "Flags", 0),
        .take_off =
            fmaxf(jump.z, gb_bool(message, "ForceDoubleJump", false) ? HIGHEST_TAKE_OFF : 0),
        .is_low = height < BODY_HALF_HEIGHT,
        .is_barred = height < CROUCHED_HALF_HEIGHT ||
                     gb_int(message, "CollisionR", BODY_RADIUS) < BODY_RADIUS ||
                     gb_bool(message, "OnlyTranslocator", false),
    };
    return true;
}

bot_status gb_graph_add(struct gb_graph *graph, const struct gb_message *message, bot_error *error)
{
    bool is_point = gb_is(message, "NAV");
    if (is_point ? graph->waypoint_count == GB_MAX_WAYPOINTS
                 : graph->passage_count == GB_MAX_LINKS) {
        return bot_fail(error, BOT_ERROR_PROTOCOL, "the map has more than %d %s",
                        is_point ? GB_MAX_WAYPOINTS : GB_MAX_LINKS,
                        is_point ? "navigation points" : "links");
    }
    bool added = is_point ? add_waypoint(graph, message)
                          : !graph->waypoint_count || add_passage(graph, message);
    return added ? BOT_OK : out_of_memory(error);
}

static int by_id(const void *left, const void *right)
{
    bot_id a = ((const struct gb_waypoint *)left)->id;
    bot_id b = ((const struct gb_waypoint *)right)->id;
    return a.index != b.index ? (a.index > b.index) - (a.index < b.index)
                              : (a.generation > b.generation) - (a.generation < b.generation);
}

static const struct gb_waypoint *find(const struct gb_graph *graph, bot_id id)
{
    struct gb_waypoint key = {.id = id};
    return id.index && graph->waypoint_count
               ? bsearch(&key, graph->waypoints, graph->waypoint_count, sizeof key, by_id)
               : NULL;
}

const bot_vec *gb_graph_place(const struct gb_graph *graph, bot_id waypoint)
{
    const struct gb_waypoint *found = find(graph, waypoint);
    return found ? &found->place : NULL;
}

static bool is_usable(const struct gb_passage *passage, const struct gb_waypoint *to)
{
    bool is_out_of_reach = passage->take_off > HIGHEST_TAKE_OFF || to->needs_lift_jump;
    return !(passage->flags & LINK_REFUSED) && !passage->is_barred &&
           (passage->flags & LINK_SPECIAL || !is_out_of_reach);
}

static bot_link_kind kind_of(const struct gb_passage *passage, const struct gb_waypoint *from,
                             const struct gb_waypoint *to)
{
    bot_vec way = bot_vec_sub(to->place, from->place);
    bool is_special = passage->flags & LINK_SPECIAL;
    if (from->is_pad) {
        return BOT_LINK_JUMP_PAD;
    }
    if (is_special && from->is_teleporter && to->is_teleporter) {
        return BOT_LINK_TELEPORT;
    }
    if (from->is_lift && way.z > STEP_HEIGHT) {
        return BOT_LINK_LIFT;
    }
    if (passage->flags & LINK_JUMP || passage->take_off > 0) {
        bool is_near = bot_vec_length(bot_vec_flat(way)) < BARRIER_REACH;
        return way.z < -STEP_HEIGHT && passage->take_off == 0 ? BOT_LINK_LEDGE
               : way.z > STEP_HEIGHT && is_near               ? BOT_LINK_BARRIER
                                                              : BOT_LINK_GAP;
    }
    return passage->is_low ? BOT_LINK_CROUCH : BOT_LINK_WALK;
}

static bot_link link_between(const struct gb_passage *passage, const struct gb_waypoint *from,
                             const struct gb_waypoint *to, float run_speed)
{
    bot_link_kind kind = kind_of(passage, from, to);
    float seconds = bot_distance(from->place, to->place) / run_speed;
    return (bot_link){
        .to = to->node,
        .kind = kind,
        .start = from->place,
        .end = to->place,
        .seconds = kind == BOT_LINK_TELEPORT ? (float)fsm_time_seconds(GB_WAKE_UP)
                   : kind == BOT_LINK_LIFT   ? seconds + LIFT_SECONDS
                                             : seconds,
    };
}

/// With no walls to go by, the nearest waypoint that leads anywhere has to do.
static uint32_t locate(const void *user, bot_vec point)
{
    const struct gb_graph *graph = user;
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t node = 1; node <= graph->waypoint_count; node++) {
        bot_vec gap = bot_vec_sub(graph->nodes[node].centre, point);
        gap.z *= HEIGHT_WEIGHT;
        if (bot_vec_dot(gap, gap) < least && graph->nodes[node].link_count) {
            least = bot_vec_dot(gap, gap);
            nearest = node;
        }
    }
    return nearest;
}

/// `told` has the waypoints in their first order, which is that of the nodes.
static size_t link_up(struct gb_graph *graph, const struct gb_waypoint *told, float run_speed)
{
    uint32_t count = 0;
    for (size_t i = 0; i < graph->passage_count; i++) {
        struct gb_passage passage = graph->passages[i];
        const struct gb_waypoint *from = &told[passage.from - 1];
        const struct gb_waypoint *to = find(graph, passage.to);
        if (from->id.index && to && is_usable(&passage, to)) {
            bot_node *node = &graph->nodes[passage.from];
            node->first_link = node->link_count++ ? node->first_link : count;
            graph->passages[count] = passage;
            graph->links[count++] = link_between(&passage, from, to, run_speed);
        }
    }
    return graph->passage_count = count;
}

bot_status gb_graph_build(struct gb_graph *graph, bot_level *level, bot_error *error)
{
    size_t count = graph->waypoint_count;
    struct gb_waypoint *told = calloc(count + 1, sizeof *told);
    level->nodes = graph->nodes = calloc(count + 1, sizeof *graph->nodes);
    level->links = graph->links = calloc(graph->passage_count + 1, sizeof *graph->links);
    if (!told || !graph->nodes || !graph->links) {
        free(told);
        return out_of_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        told[i] = graph->waypoints[i];
        bot_vec place = told[i].place;
        graph->nodes[i + 1] =
            (bot_node){.centre = place, .min = place, .max = place, .has_floor = true};
    }
    if (count) {
        qsort(graph->waypoints, count, sizeof *graph->waypoints, by_id);
    }
    level->node_count = count + 1;
    level->link_count = link_up(graph, told, level->run_speed);
    level->locate = locate;
    level->user = graph;
    free(told);
    return BOT_OK;
}

float gb_graph_take_off(const struct gb_graph *graph, bot_vec position, bot_vec way)
{
    const bot_node *node = &graph->nodes[locate(graph, position)];
    float take_off = 0;
    float best = 0.9F; // the cosine of 25 degrees
    for (uint32_t i = node->first_link; i < node->first_link + node->link_count; i++) {
        bot_vec along = bot_vec_unit(bot_vec_flat(bot_vec_sub(graph->links[i].end, position)));
        if (bot_vec_dot(along, way) > best) {
            best = bot_vec_dot(along, way);
            take_off = graph->passages[i].take_off;
        }
    }
    return take_off;
}

void gb_graph_release(struct gb_graph *graph)
{
    free(graph->waypoints);
    free(graph->passages);
    free(graph->nodes);
    free(graph->links);
}
