#include "bot/navigator.h"

#include <stdlib.h>

#define ARRIVAL_RADIUS 20.0F
#define ARRIVAL_HEIGHT 40.0F
#define SAME_GOAL 48.0F       // a goal that moves less than this keeps its record of progress
#define LEAST_PROGRESS 0.1F   // seconds gained on the goal
#define PATIENCE FSM_MS(3000) // without progress, before the bot is stuck
#define HOLD_UP FSM_MS(1500)  // without progress, before it looks for another way
#define LOST_GROUND 0.5F      // seconds that straying from a path must cost to count as a setback
#define MAX_SETBACKS 3        // with nothing gained between them, the bot is stuck as well
#define SETBACK_DELAY 5.0F    // seconds held against the link that let the bot down
#define THROW 400.0F          // more upward speed than a jump gives in one tick
#define PAD_REACH 200.0F // how far from its link's start a jump pad may have thrown the bot by then
#define GRUDGE_HALF_LIFE FSM_SECONDS(60)

bool navigator_open(struct navigator *navigator, const bot_level *level)
{
    navigator_close(navigator);
    navigator->path = calloc(level->node_count + 1, sizeof *navigator->path);
    return navigator->path && router_open(&navigator->router, level);
}

void navigator_close(struct navigator *navigator)
{
    router_close(&navigator->router);
    free(navigator->path);
    *navigator = (struct navigator){0};
}

/// In the air there is nothing to decide, and the nodes passed through mean little.
static bool has_footing(const bot_self *self)
{
    return self->on_ground || self->in_water;
}

static const bot_link *link_at(const struct navigator *navigator, size_t index)
{
    return &navigator->router.level->links[navigator->path[index]];
}

/// The link being travelled, or NULL on the last stretch.
static const bot_link *current_link(const struct navigator *navigator)
{
    return navigator->next < navigator->length ? link_at(navigator, navigator->next) : NULL;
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

static bool is_pad_at(const bot_link *link, bot_vec position)
{
    return link && link->kind == BOT_LINK_JUMP_PAD &&
           bot_distance(link->start, position) < PAD_REACH;
}

/// A link from the jump pad that has just thrown the bot. After a flight that ended on a pad again
/// it is another one, if there is a choice, or the bot might bounce for ever.
static const bot_link *choose_flight(const struct navigator *navigator, const bot_view *view)
{
    const bot_level *level = view->level;
    if (!navigator->flight && is_pad_at(current_link(navigator), view->self.position)) {
        return current_link(navigator);
    }
    size_t first = navigator->flight ? (size_t)(navigator->flight - level->links) + 1 : 0;
    for (size_t i = 0; i < level->link_count; i++) {
        const bot_link *link = &level->links[(first + i) % level->link_count];
        if (is_pad_at(link, view->self.position)) {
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
    if (has_footing(self) || !self->alive) {
        navigator->flight = NULL;
    } else if (self->velocity.z > fmaxf(navigator->climb + THROW, 0)) {
        navigator->flight = choose_flight(navigator, view);
        navigator->here = navigator->flight ? navigator->flight->to : navigator->here;
    }
    navigator->climb = self->velocity.z;
}

void navigator_locate(struct navigator *navigator, const bot_view *view)
{
    follow_flight(navigator, view);
    // A runner leaves the ground on every stair that leads down, and should not turn back for that.
    uint32_t node = router_locate(&navigator->router, view->self.position);
    if (has_footing(&view->self) || !navigator->here || bot_view_event(view, BOT_EVENT_SPAWNED) ||
        (!navigator->flight && walks_into(navigator, node))) {
        navigator->here = node;
    }
    if (view->time >= navigator->relent_at) {
        navigator->relent_at = view->time + GRUDGE_HALF_LIFE;
        router_relent(&navigator->router);
    }
    router_reopen(&navigator->router, view->time);
    // Asked or not, so that no answer depends on who asked in earlier ticks: an observer may have.
    router_begin(&navigator->router, navigator->here, view->self.position, view->self.team);
}

/// Off the graph, or where it knows no way out, the bot heads straight for its goal.
static bool is_lost(struct navigator *navigator, const bot_view *view)
{
    router_begin(&navigator->router, navigator->here, view->self.position, view->self.team);
    return !navigator->here || router_is_stranded(&navigator->router);
}

static float seconds_to(struct navigator *navigator, const bot_view *view, uint32_t node,
                        bot_vec point)
{
    router_begin(&navigator->router, navigator->here, view->self.position, view->self.team);
    return router_seconds(&navigator->router, node, point);
}

float navigator_seconds_to(struct navigator *navigator, const bot_view *view, bot_vec point)
{
    uint32_t node = router_locate(&navigator->router, point);
    float seconds = seconds_to(navigator, view, node, point);
    if (node && isinf(seconds) && is_lost(navigator, view)) {
        return bot_distance(view->self.position, point) / view->level->run_speed;
    }
    return seconds;
}

/// Moves on along the path to the node that the bot is in. False if it has strayed from it.
static bool keep_to_path(struct navigator *navigator)
{
    if (!navigator->path_node || navigator->path_node == navigator->here) {
        return navigator->path_node;
    }
    for (size_t i = navigator->next; i < navigator->length; i++) {
        if (link_at(navigator, i)->to == navigator->here) {
            navigator->next = i + 1;
            navigator->path_node = navigator->here;
            return true;
        }
    }
    return false;
}

static bool find_path(struct navigator *navigator, const bot_view *view)
{
    bool found = isfinite(seconds_to(navigator, view, navigator->goal_node, navigator->goal));
    navigator->next = 0;
    navigator->length =
        found ? router_path(&navigator->router, navigator->goal_node, navigator->path) : 0;
    navigator->path_node = found ? navigator->here : 0;
    return found;
}

static float seconds_left(const struct navigator *navigator, const bot_view *view)
{
    const struct router *router = &navigator->router;
    bot_vec at = view->self.position;
    uint32_t node = navigator->path_node;
    float seconds = 0;
    for (size_t i = navigator->next; i < navigator->length; i++) {
        const bot_link *link = link_at(navigator, i);
        bool under_way = i == navigator->next && link == navigator->steering.link &&
                         navigator->steering.under_way;
        float whole = router_crossing_seconds(router, node, at, link->start) + link->seconds;
        seconds +=
            under_way ? fminf(whole, router_crossing_seconds(router, node, at, link->end)) : whole;
        at = link->end;
        node = link->to;
    }
    return seconds + router_crossing_seconds(router, node, at, navigator->goal);
}

/// Holds a setback against `link`, if there is one to blame, and looks for the best way anew.
static void suffer_setback(struct navigator *navigator, const bot_view *view, const bot_link *link)
{
    if (link) {
        router_delay(&navigator->router, (uint32_t)(link - view->level->links), SETBACK_DELAY);
        find_path(navigator, view);
    }
    navigator->setbacks++;
    navigator->setback_at = view->time;
    navigator->least_left = seconds_left(navigator, view);
}

/// Makes sure that there is a path from where the bot is. False if the goal cannot be reached.
static bool keep_a_path(struct navigator *navigator, const bot_view *view)
{
    if (!navigator->here || keep_to_path(navigator)) {
        return true;
    }
    const bot_link *strayed_from = navigator->path_node ? current_link(navigator) : NULL;
    if (!find_path(navigator, view)) {
        return is_lost(navigator, view);
    }
    if (seconds_left(navigator, view) > navigator->least_left + LOST_GROUND) {
        suffer_setback(navigator, view, strayed_from);
    }
    return true;
}

static void note_progress(struct navigator *navigator, const bot_view *view, float left)
{
    navigator->least_left = left;
    navigator->progress_at = navigator->setback_at = view->time;
    navigator->progress_position = view->self.position;
    if (left < navigator->record - LEAST_PROGRESS) {
        navigator->record = left;
        navigator->setbacks = 0;
    }
}

static bot_nav judge_progress(struct navigator *navigator, const bot_view *view)
{
    float left = seconds_left(navigator, view);
    bool gained = left < navigator->least_left - LEAST_PROGRESS;
    if (isinf(navigator->least_left)) {
        // A goal that keeps moving cannot be gained on, so getting about counts as progress too.
        gained = bot_distance(view->self.position, navigator->progress_position) >= SAME_GOAL;
        navigator->least_left = navigator->record = left;
        navigator->setbacks = 0;
    }
    if (gained) {
        note_progress(navigator, view, left);
    } else if (view->time - navigator->setback_at >= HOLD_UP && has_footing(&view->self)) {
        suffer_setback(navigator, view, current_link(navigator));
    }
    // A jump pad's arc may lead away from the goal for seconds.
    fsm_time patience = navigator->flight ? 2 * PATIENCE : PATIENCE;
    bool stuck =
        view->time - navigator->progress_at >= patience || navigator->setbacks >= MAX_SETBACKS;
    return stuck ? BOT_NAV_STUCK : BOT_NAV_MOVING;
}

static void set_goal(struct navigator *navigator, const bot_view *view, bot_vec goal)
{
    bool travelling = navigator->status == BOT_NAV_MOVING || navigator->status == BOT_NAV_STUCK;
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
    set_goal(navigator, view, goal);
    if (has_arrived(&view->self, goal)) {
        navigator->status = BOT_NAV_ARRIVED;
    } else if (!navigator->goal_node || !keep_a_path(navigator, view)) {
        navigator->status = BOT_NAV_FAILED;
    } else {
        navigator->status = judge_progress(navigator, view);
    }
    return navigator->status;
}

void navigator_stop(struct navigator *navigator)
{
    navigator->status = BOT_NAV_IDLE;
    navigator->path_node = 0;
    navigator->length = navigator->next = 0;
}

void navigator_review(struct navigator *navigator)
{
    for (size_t i = navigator->next; i < navigator->length; i++) {
        if (!router_is_open(&navigator->router, navigator->path[i])) {
            navigator->path_node = 0;
            navigator->length = navigator->next = 0;
            navigator->least_left = INFINITY;
        }
    }
}

struct guidance navigator_steer(struct navigator *navigator, const bot_view *view,
                                bot_command *command)
{
    bool travelling = navigator->status == BOT_NAV_MOVING || navigator->status == BOT_NAV_STUCK;
    if (!travelling && !navigator->flight) {
        navigator->steering = (struct steering){0};
        return (struct guidance){0};
    }
    const bot_link *link = navigator->flight ? navigator->flight : current_link(navigator);
    steer(&navigator->steering, view, link, navigator->goal, command);
    return (struct guidance){0};
}
