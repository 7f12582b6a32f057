#include "bot/navigation/navigator.h"

#include "bot/client/agent.h"

#include <botwright/bot/navigation.h>

#include <stdlib.h>

// The navigator's path: finding one, keeping to it, and telling how much is left.

#define SETBACK_DELAY 5.0F // seconds held against the link that let the bot down
#define FALL 64.0F         // so far below a link, the bot has fallen off it

static inline bool is_travelling(const struct navigator *navigator)
{
    return navigator->status == BOT_NAV_MOVING || navigator->status == BOT_NAV_STUCK;
}

/// Where the path ends.
static inline bot_vec destination(const struct navigator *navigator)
{
    return navigator->errand ? navigator->router.level->movers[navigator->errand - 1].button
                             : navigator->goal;
}

static inline const bot_link *link_at(const struct navigator *navigator, size_t index)
{
    return &navigator->router.level->links[navigator->path[index]];
}

/// The link being travelled, or NULL on the last stretch.
static inline const bot_link *current_link(const struct navigator *navigator)
{
    return navigator->next < navigator->length ? link_at(navigator, navigator->next) : NULL;
}

static inline uint32_t index_of(const struct navigator *navigator, const bot_link *link)
{
    return (uint32_t)(link - navigator->router.level->links);
}

#define MAX_DOORS 4 // that may lie between one another's buttons

static void path_drop(struct navigator *navigator)
{
    navigator->path_node = navigator->errand = 0;
    navigator->length = navigator->next = 0;
    navigator->is_straight = false;
}

static struct course path_course(const struct navigator *navigator, const bot_view *view)
{
    bot_vec centre =
        navigator->here ? view->level->nodes[navigator->here].centre : view->self.position;
    return (struct course){view,
                           centre,
                           navigator->path + navigator->next,
                           navigator->length - navigator->next,
                           destination(navigator),
                           navigator->is_straight};
}

/// Off the graph, or where it knows no way out, the bot heads straight for its goal.
static bool navigator_is_lost(struct navigator *navigator, const bot_view *view)
{
    router_begin(&navigator->router, navigator->here, view->self.position, view->self.team);
    return !navigator->here || router_is_stranded(&navigator->router);
}

static float seconds_to(struct navigator *navigator, const bot_view *view, uint32_t node,
                        bot_vec point)
{
    router_begin(&navigator->router, navigator->here, view->self.position, view->self.team);
    return router_seconds(&navigator->router, node, point, INFINITY);
}

float navigator_seconds_to(struct navigator *navigator, const bot_view *view, bot_vec point,
                           float most)
{
    struct router *router = &navigator->router;
    bot_vec at = view->self.position;
    uint32_t node = router_locate(router, point);
    router_begin(router, navigator->here, at, view->self.team);
    if (!node) {
        return INFINITY;
    }
    float direct = bot_distance(at, point) / view->level->run_speed;
    if (router_goes_straight(router, at, node, point, NULL, NULL)) {
        return direct;
    }
    float seconds = router_seconds(router, node, point, most);
    if (isinf(seconds) && direct <= most && navigator_is_lost(navigator, view)) {
        seconds = router_seconds(router, node, point, INFINITY);
        return isinf(seconds) ? direct : seconds;
    }
    return seconds;
}

/// Moves on to a later link of the path.
static void note_passage(struct navigator *navigator, size_t next)
{
    for (; navigator->next < next; navigator->next++) {
        if (current_link(navigator) != navigator->trial) {
            router_note_attempt(&navigator->router, navigator->path[navigator->next], true);
        }
    }
}

/// Moves on along the path to the node that the bot is in. False if it has strayed from it.
static bool path_keep_to(struct navigator *navigator)
{
    if (!navigator->path_node || navigator->path_node == navigator->here) {
        return navigator->path_node;
    }
    for (size_t i = navigator->next; i < navigator->length; i++) {
        if (link_at(navigator, i)->to == navigator->here) {
            note_passage(navigator, i + 1);
            navigator->path_node = navigator->here;
            return true;
        }
    }
    return false;
}

static bool find_path_to(struct navigator *navigator, const bot_view *view, uint32_t node,
                         bot_vec point)
{
    bool found = isfinite(seconds_to(navigator, view, node, point));
    navigator->next = 0;
    navigator->is_straight = false;
    navigator->length = found ? router_path(&navigator->router, node, navigator->path) : 0;
    navigator->path_node = found ? navigator->here : 0;
    return found;
}

/// Takes the straight line to the goal for as long as there is one.
static bool path_go_straight(struct navigator *navigator, const bot_view *view)
{
    struct router *router = &navigator->router;
    bot_vec at = view->self.position, goal = navigator->goal;
    router_begin(router, navigator->here, at, view->self.team);
    bool is_straight = router_goes_straight(router, at, navigator->goal_node, goal, NULL, NULL);
    if (is_straight || navigator->is_straight) {
        path_drop(navigator);
    }
    if (is_straight) {
        navigator->path_node = navigator->here;
        navigator->is_straight = router_goes_straight(router, at, navigator->goal_node, goal,
                                                      navigator->path, &navigator->length);
    }
    return is_straight;
}

/// The first door on the path, if that has to be opened from somewhere else; or 0.
static uint32_t door_in_the_way(const struct navigator *navigator, const bot_view *view)
{
    struct course course = path_course(navigator, view);
    uint32_t door = doors_first_shut(navigator->doors, &course);
    return door && door_takes_detour(&view->level->movers[door - 1]) ? door : 0;
}

/// Turns a path that is barred by a door into one to its button, and so on if that is barred too.
/// False if there is none; that door is then given up.
static bool divert_to_button(struct navigator *navigator, const bot_view *view)
{
    bool found = true;
    for (uint32_t door, count = 0; found && (door = door_in_the_way(navigator, view)); count++) {
        bot_vec button = view->level->movers[door - 1].button;
        navigator->errand = door;
        router_set_toll(&navigator->router, door, INFINITY);
        found = count < MAX_DOORS &&
                find_path_to(navigator, view, router_locate(&navigator->router, button), button);
    }
    if (!found) {
        door_give_up(&navigator->doors[navigator->errand - 1], view->time);
        path_drop(navigator);
    }
    doors_set_tolls(navigator->doors, &navigator->router, view);
    return found;
}

/// To the goal, or first to a button. False if there is none.
static bool path_find(struct navigator *navigator, const bot_view *view)
{
    navigator->errand = 0;
    // Each round gives up a door, so this ends.
    while (find_path_to(navigator, view, navigator->goal_node, navigator->goal)) {
        if (divert_to_button(navigator, view)) {
            return true;
        }
    }
    return false;
}

/// Drops a path that a door has overtaken, by shutting on it or by opening.
static void path_mind_doors(struct navigator *navigator, const bot_view *view)
{
    struct door *door = navigator->errand ? &navigator->doors[navigator->errand - 1] : NULL;
    if (door) {
        door_mind_button(door, &view->level->movers[navigator->errand - 1], view);
        doors_set_tolls(navigator->doors, &navigator->router, view);
    }
    if ((door && view->time < door->open_until) || door_in_the_way(navigator, view)) {
        path_drop(navigator);
        navigator->least_left = INFINITY;
    }
}

static float path_seconds_left(const struct navigator *navigator, const bot_view *view)
{
    const struct router *router = &navigator->router;
    bot_vec at = view->self.position;
    uint32_t node = navigator->path_node;
    float seconds = 0;
    const bot_link *begun = navigator->steering.under_way ? navigator->steering.link : NULL;
    for (size_t i = navigator->next; !navigator->is_straight && i < navigator->length; i++) {
        const bot_link *link = link_at(navigator, i);
        struct passage passage = router_pass(router, node, at, link);
        seconds += passage.approach_seconds + link->seconds;
        if (link == begun && i == navigator->next) {
            seconds = fminf(seconds, router_crossing_seconds(router, node, at, passage.end));
        }
        at = passage.end;
        node = link->to;
    }
    return seconds + router_crossing_seconds(router, node, at, destination(navigator));
}

void navigator_review(struct navigator *navigator)
{
    navigator->is_judged = false;
    for (size_t i = navigator->next; i < navigator->length; i++) {
        if (!router_is_open(&navigator->router, navigator->path[i])) {
            path_drop(navigator);
            navigator->least_left = INFINITY;
        }
    }
}

#define ARRIVAL_RADIUS 20.0F
#define ARRIVAL_HEIGHT 40.0F
#define SAME_GOAL 48.0F       // a goal that moves less than this keeps its record of progress
#define LEAST_PROGRESS 0.1F   // seconds gained on the goal
#define PATIENCE FSM_MS(3000) // without progress, before the bot is stuck
#define HOLD_UP FSM_MS(1500)  // without progress, before it looks for another way
#define LOST_GROUND 0.5F      // seconds that straying from a path must cost to count as a setback
#define MAX_SETBACKS 3        // with nothing gained between them, the bot is stuck as well
#define LONG_WAIT FSM_SECONDS(12) // for a lift or a door, before that is a hold-up

bool navigator_open(struct navigator *navigator, const bot_level *level)
{
    navigator_close(navigator);
    navigator->path = calloc(level->node_count + 1, sizeof *navigator->path);
    navigator->doors = calloc(level->mover_count + 1, sizeof *navigator->doors);
    return navigator->path && navigator->doors && router_open(&navigator->router, level);
}

bool navigator_keep_up(struct navigator *navigator, const bot_level *level)
{
    unsigned closed_kinds = navigator->router.closed_kinds;
    bool is_same = navigator->router.level == level && navigator->router.links == level->links;
    bool is_open = is_same || navigator_open(navigator, level);
    navigator->router.closed_kinds = closed_kinds;
    return is_open;
}

void navigator_close(struct navigator *navigator)
{
    router_close(&navigator->router);
    free(navigator->path);
    free(navigator->doors);
    *navigator = (struct navigator){0};
}

/// Holds a setback against `link`, if there is one to blame, and looks for the best way anew.
static void suffer_setback(struct navigator *navigator, const bot_view *view, const bot_link *link)
{
    if (link) {
        router_delay(&navigator->router, index_of(navigator, link), SETBACK_DELAY);
        path_find(navigator, view);
    }
    navigator->setbacks++;
    navigator->setback_at = view->time;
    navigator->least_left = path_seconds_left(navigator, view);
}

/// Makes sure that there is a path from where the bot is. False if the goal cannot be reached.
static bool keep_a_path(struct navigator *navigator, const bot_view *view)
{
    if (!navigator->here || path_go_straight(navigator, view) || path_keep_to(navigator)) {
        return true;
    }
    const bot_link *strayed_from = navigator->path_node ? current_link(navigator) : NULL;
    if (strayed_from &&
        view->self.position.z < view->level->nodes[navigator->path_node].min.z - FALL &&
        strayed_from->kind == BOT_LINK_WALK) {
        router_note_attempt(&navigator->router, index_of(navigator, strayed_from), false);
    }
    if (!path_find(navigator, view)) {
        return navigator_is_lost(navigator, view);
    }
    if (path_seconds_left(navigator, view) > navigator->least_left + LOST_GROUND) {
        suffer_setback(navigator, view, strayed_from);
    }
    return true;
}

static void note_progress(struct navigator *navigator, const bot_view *view, float left)
{
    navigator->least_left = left;
    navigator->progress_at = navigator->setback_at = view->time;
    navigator->progress_position = view->self.position;
    navigator->waited = 0;
    if (left < navigator->record - LEAST_PROGRESS) {
        navigator->record = left;
        navigator->setbacks = 0;
        navigator->blamed = NULL;
    }
}

/// A plain walk is never closed for this, since what blocks one is mostly a player. Nor does a link
/// fail again and again by one long hold-up.
static void suffer_hold_up(struct navigator *navigator, const bot_view *view)
{
    const bot_link *link = current_link(navigator);
    if (link && link != navigator->blamed && (link->kind != BOT_LINK_WALK || link->mover)) {
        router_note_attempt(&navigator->router, index_of(navigator, link), false);
    }
    navigator->blamed = link;
    suffer_setback(navigator, view, link);
}

static bot_nav judge_progress(struct navigator *navigator, const bot_view *view)
{
    float left = path_seconds_left(navigator, view);
    bool gained = left < navigator->least_left - LEAST_PROGRESS;
    if (isinf(navigator->least_left)) {
        // A goal that keeps moving cannot be gained on, so getting about counts as progress too.
        gained = bot_distance(view->self.position, navigator->progress_position) >= SAME_GOAL;
        navigator->least_left = navigator->record = left;
        navigator->setbacks = 0;
    }
    if (gained) {
        note_progress(navigator, view, left);
    } else if (navigator->steering.waits && navigator->waited < LONG_WAIT) {
        navigator->progress_at = navigator->setback_at = view->time;
    } else if (view->time - navigator->setback_at >= HOLD_UP && has_footing(&view->self)) {
        suffer_hold_up(navigator, view);
    }
    // A jump pad's arc may lead away from the goal for seconds.
    fsm_time patience = navigator->flight ? 2 * PATIENCE : PATIENCE;
    bool stuck =
        view->time - navigator->progress_at >= patience || navigator->setbacks >= MAX_SETBACKS;
    return stuck ? BOT_NAV_STUCK : BOT_NAV_MOVING;
}

static void set_goal(struct navigator *navigator, const bot_view *view, bot_vec goal)
{
    bool travelling = is_travelling(navigator);
    bool moved = !(bot_distance(goal, navigator->goal) == 0);
    if (!travelling || !(bot_distance(goal, navigator->goal) < SAME_GOAL)) {
        navigator->progress_at = navigator->setback_at = view->time;
        navigator->progress_position = view->self.position;
    }
    if (moved || !travelling) {
        navigator->least_left = INFINITY;
    }
    if (moved || navigator->status == BOT_NAV_IDLE) {
        uint32_t node = router_locate(&navigator->router, goal);
        navigator->path_node = node == navigator->goal_node ? navigator->path_node : 0;
        navigator->goal_node = node;
        navigator->goal = goal;
    }
}

static bool has_arrived(const bot_self *self, bot_vec goal)
{
    bot_vec gap = bot_vec_sub(goal, self->position);
    return bot_vec_length(bot_vec_flat(gap)) < ARRIVAL_RADIUS && fabsf(gap.z) < ARRIVAL_HEIGHT;
}

bot_nav navigator_go(struct navigator *navigator, const bot_view *view, bot_vec goal)
{
    if (navigator->is_judged && navigator->status == BOT_NAV_MOVING && !navigator->has_new_costs &&
        bot_distance(goal, navigator->goal) == 0) {
        return BOT_NAV_MOVING;
    }
    set_goal(navigator, view, goal);
    if (navigator->has_new_costs && has_footing(&view->self) && !navigator->steering.leaping) {
        navigator->has_new_costs = false;
        navigator->least_left = INFINITY;
        path_drop(navigator);
    }
    path_mind_doors(navigator, view);
    if (has_arrived(&view->self, goal)) {
        navigator->status = BOT_NAV_ARRIVED;
    } else if (!navigator->goal_node || !keep_a_path(navigator, view)) {
        navigator->status = BOT_NAV_FAILED;
    } else {
        navigator->status = judge_progress(navigator, view);
    }
    navigator->is_judged = true;
    return navigator->status;
}

void navigator_stop(struct navigator *navigator)
{
    navigator->status = BOT_NAV_IDLE;
    path_drop(navigator);
}

static struct stride follow_path(struct navigator *navigator, const bot_view *view)
{
    struct course course = path_course(navigator, view);
    fsm_time elapsed = view->time - navigator->steering.time;
    bool was_leaping = navigator->steering.leaping;
    struct stride stride = steer(&navigator->steering, &course);
    if (navigator->steering.leaping && (!was_leaping || has_footing(&view->self))) {
        navigator->trial = current_link(navigator);
    }
    navigator->waited += stride.waits ? elapsed : 0;
    uint32_t door = doors_first_shut(navigator->doors, &course);
    door = door ? door : navigator->errand;
    if (door) {
        door_take_aim(&view->level->movers[door - 1], view, &stride.guidance);
    }
    return stride;
}

static struct stride follow_arc(struct navigator *navigator, const bot_view *view)
{
    struct course course = path_course(navigator, view);
    const bot_link *pad = navigator->flight;
    bool has_path = is_travelling(navigator) && navigator->path_node;
    return steer_thrown(&navigator->steering, view, pad,
                        has_path ? leap_pad_landing(&course, pad) : leap_landing(view, pad));
}

struct guidance navigator_steer(struct navigator *navigator, const bot_view *view,
                                bot_command *command)
{
    struct steering *steering = &navigator->steering;
    struct stride stride = navigator->flight          ? follow_arc(navigator, view)
                           : is_travelling(navigator) ? follow_path(navigator, view)
                                                      : steer_idle(steering, view);
    bool yields = !navigator->flight && !is_travelling(navigator) && !steering->leaping;
    if (yields && bot_vec_length(command->move) > 0) {
        return (struct guidance){0};
    }
    command->move = stride.move;
    command->jump = stride.jump;
    command->crouch = stride.crouch;
    return stride.guidance;
}

#define RUN_UP 160.0F

bool navigator_needs_speed(const struct navigator *navigator, const bot_view *view)
{
    for (size_t i = navigator->next; is_travelling(navigator) && i < navigator->length; i++) {
        const bot_link *link = link_at(navigator, i);
        bool is_near = bot_distance(view->self.position, link->start) < RUN_UP;
        if (link->kind != BOT_LINK_WALK && link->kind != BOT_LINK_CROUCH &&
            link->kind != BOT_LINK_LIFT && is_near) {
            return true;
        }
        if (!is_near && i > navigator->next) {
            break;
        }
    }
    return navigator->flight || navigator->steering.leaping;
}

// Where on the graph the bot is, and how the link that brought it there has turned out.

#define THROW 200.0F        // more speed than legs add in one tick on the ground,
#define THROWN_SPEED 440.0F // and more than a running jump has
#define SAME_PAD 64.0F      // between the starts of one pad's links
#define PAD_REACH 200.0F // how far from its link's start a jump pad may have thrown the bot by then
#define GRUDGE_HALF_LIFE FSM_SECONDS(60)

static void note_failure(struct navigator *navigator, const bot_link *link)
{
    router_delay(&navigator->router, index_of(navigator, link), SETBACK_DELAY);
    router_note_attempt(&navigator->router, index_of(navigator, link), false);
    path_drop(navigator);
    navigator->least_left = INFINITY;
}

/// Whether walking on along the path leads into `node`.
static bool walks_into(const struct navigator *navigator, uint32_t node)
{
    for (size_t i = navigator->next;
         i < navigator->length && link_at(navigator, i)->kind == BOT_LINK_WALK; i++) {
        if (link_at(navigator, i)->to == node) {
            return true;
        }
    }
    return false;
}

static float distance_to_pad(const bot_link *link, bot_vec position)
{
    return link->kind == BOT_LINK_JUMP_PAD ? bot_distance(link->start, position) : INFINITY;
}

/// A link from the jump pad that has just thrown the bot: the path's, if that leads there. After a
/// flight that ended on the pad again it is another one, or the bot might bounce for ever.
static const bot_link *choose_flight(const struct navigator *navigator, const bot_view *view)
{
    const bot_level *level = view->level;
    float reach = PAD_REACH;
    for (size_t i = 0; i < level->link_count; i++) {
        reach = fminf(reach, distance_to_pad(&level->links[i], view->self.position) + SAME_PAD);
    }
    for (size_t i = navigator->next; i < navigator->length; i++) {
        const bot_link *link = link_at(navigator, i);
        if (link != navigator->flight && distance_to_pad(link, view->self.position) < reach) {
            return link;
        }
    }
    size_t first = navigator->flight ? (size_t)(navigator->flight - level->links) + 1 : 0;
    for (size_t i = 0; i < level->link_count; i++) {
        const bot_link *link = &level->links[(first + i) % level->link_count];
        if (distance_to_pad(link, view->self.position) < reach) {
            return link;
        }
    }
    return NULL;
}

/// A pad throws whoever touches it, whatever their plans. From then on the bot counts as being
/// where the pad leads.
static void follow_flight(struct navigator *navigator, const bot_view *view)
{
    const bot_self *self = &view->self;
    bot_vec push = bot_vec_sub(self->velocity, navigator->velocity);
    bool is_thrown = self->velocity.z > 0 && bot_vec_length(self->velocity) > THROWN_SPEED &&
                     bot_vec_dot(push, bot_vec_unit(self->velocity)) > THROW;
    const bot_link *flight = is_thrown && self->alive ? choose_flight(navigator, view) : NULL;
    if (flight) {
        if (navigator->flight && bot_distance(navigator->flight->start, flight->start) < SAME_PAD) {
            note_failure(navigator, navigator->flight);
        }
        navigator->flight = navigator->trial = flight;
        navigator->here = flight->to;
    } else if (has_footing(self) || !self->alive) {
        navigator->flight = NULL;
    }
    navigator->velocity = self->velocity;
}

static bool is_across(const bot_view *view, const bot_link *link, uint32_t node)
{
    bot_vec position = view->self.position;
    return !view->level->nodes[node].harmful && position.z > link->end.z - FALL &&
           bot_distance(position, link->end) < bot_distance(position, link->start);
}

/// Learns from how a leap ends, and from a death that no player caused.
static void judge_attempt(struct navigator *navigator, const bot_view *view, uint32_t node)
{
    const bot_node *nodes = view->level->nodes;
    const bot_event *death = bot_view_event(view, BOT_EVENT_DIED);
    const bot_link *trial = navigator->trial;
    bool has_landed = has_footing(&view->self) && !navigator->flight;
    if (death) {
        // The way out of lava is not to blame for the lava.
        const bot_link *link = trial ? trial : current_link(navigator);
        if (link && !death->other.index && (trial || !nodes[navigator->here].harmful)) {
            note_failure(navigator, link);
        }
    } else if (trial && has_landed) {
        if (node == trial->to || is_across(view, trial, node)) {
            router_note_attempt(&navigator->router, index_of(navigator, trial), true);
        } else if (node != navigator->here) {
            note_failure(navigator, trial);
        }
    }
    if (death || has_landed) {
        navigator->trial = NULL;
    }
}

static bool counts_as_in(const struct navigator *navigator, const bot_view *view, uint32_t node)
{
    const bot_link *link = current_link(navigator);
    if (!navigator->here || bot_view_event(view, BOT_EVENT_SPAWNED)) {
        return true;
    }
    if (navigator->steering.holds_node && link) {
        return node == link->to;
    }
    // A runner leaves the ground on every stair that leads down, and should not turn back for that.
    return !navigator->trial && (has_footing(&view->self) || walks_into(navigator, node));
}

void navigator_locate(struct navigator *navigator, const bot_view *view)
{
    uint32_t node = router_locate(&navigator->router, view->self.position);
    navigator->is_judged = false;
    follow_flight(navigator, view);
    judge_attempt(navigator, view, node);
    if (counts_as_in(navigator, view, node)) {
        navigator->here = node;
    }
    doors_watch(navigator->doors, &navigator->router, view);
    if (view->time >= navigator->relent_at) {
        navigator->relent_at = view->time + GRUDGE_HALF_LIFE;
        router_relent(&navigator->router);
    }
    router_reopen(&navigator->router, view->time);
    // Asked or not, so that no answer depends on who asked in earlier ticks: an observer may have.
    router_begin(&navigator->router, navigator->here, view->self.position, view->self.team);
}

// A bot's say in its routes.

#define MAX_COST 1000.0F // seconds

/// False if `link` is not one of the present level's.
static bool find_index(const struct router *router, const bot_link *link, uint32_t *index)
{
    if (!router->level) {
        return false;
    }
    uintptr_t offset = (uintptr_t)link - (uintptr_t)router->level->links;
    *index = (uint32_t)(offset / sizeof *link);
    return offset / sizeof *link < router->level->link_count;
}

const bot_link *bot_route_link(const bot_agent *me, size_t n)
{
    const struct navigator *navigator = &agent_of(me)->navigator;
    return is_travelling(navigator) && n < navigator->length - navigator->next
               ? link_at(navigator, navigator->next + n)
               : NULL;
}

void bot_close_link(bot_agent *me, const bot_link *link, fsm_time duration)
{
    struct navigator *navigator = &agent_of(me)->navigator;
    fsm_time until = me->view->time + (duration < FSM_MAX_TIME ? duration : FSM_MAX_TIME);
    uint32_t index;
    if (find_index(&navigator->router, link, &index)) {
        router_close_link(&navigator->router, index, duration > 0 ? until : 0);
        navigator_review(navigator);
    }
}

void bot_close_link_kind(bot_agent *me, bot_link_kind kind, bool closed)
{
    struct navigator *navigator = &agent_of(me)->navigator;
    if ((unsigned)kind <= BOT_LINK_LIFT) {
        router_close_kind(&navigator->router, kind, closed);
        navigator_review(navigator);
    }
}

bool bot_link_is_open(const bot_agent *me, const bot_link *link)
{
    const struct router *router = &agent_of(me)->navigator.router;
    uint32_t index;
    return find_index(router, link, &index) && router_is_open(router, index);
}

/// The way is sought anew at the next bot_go_to().
static void set_cost(struct navigator *navigator, uint32_t link, float seconds)
{
    if (router_set_cost(&navigator->router, link, seconds > 0 ? fminf(seconds, MAX_COST) : 0)) {
        navigator->has_new_costs = true;
    }
}

void bot_set_link_cost(bot_agent *me, const bot_link *link, float seconds)
{
    struct navigator *navigator = &agent_of(me)->navigator;
    uint32_t index;
    if (find_index(&navigator->router, link, &index)) {
        set_cost(navigator, index, seconds);
    }
}

void bot_add_danger(bot_agent *me, bot_vec point, float radius, float seconds)
{
    struct navigator *navigator = &agent_of(me)->navigator;
    const bot_level *level = navigator->router.level;
    for (uint32_t node = 1; level && node < level->node_count; node++) {
        const bot_node *from = &level->nodes[node];
        for (uint32_t i = from->first_link; i < from->first_link + from->link_count; i++) {
            // A link stands for the stretch between the middles of its two nodes.
            const bot_link *link = &level->links[i];
            if (bot_distance(link->end, point) < radius) {
                float share = fminf(1, bot_distance(from->centre, level->nodes[link->to].centre) /
                                           (2 * radius));
                set_cost(navigator, i, router_note(&navigator->router, i)->cost + share * seconds);
            }
        }
    }
}

void bot_clear_costs(bot_agent *me)
{
    struct navigator *navigator = &agent_of(me)->navigator;
    for (uint32_t i = 0; navigator->router.level && i < navigator->router.level->link_count; i++) {
        set_cost(navigator, i, 0);
    }
}
