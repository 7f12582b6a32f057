#include "bot/navigator.h"

#include <stdlib.h>

#define ARRIVAL_RADIUS 20.0F
#define ARRIVAL_HEIGHT 40.0F
#define SAME_GOAL 48.0F       // a goal that moves less than this keeps its record of progress
#define LEAST_PROGRESS 0.1F   // seconds gained on the goal
#define PATIENCE FSM_MS(3000) // without progress, before the bot is stuck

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

void navigator_locate(struct navigator *navigator, const bot_view *view)
{
    if (has_footing(&view->self) || !navigator->here || bot_view_event(view, BOT_EVENT_SPAWNED)) {
        navigator->here = router_locate(&navigator->router, view->self.position);
    }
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
    if (node && !navigator->here) {
        // Off the graph the bot heads straight for its goal until it is back on.
        return bot_distance(view->self.position, point) / view->level->run_speed;
    }
    return seconds_to(navigator, view, node, point);
}

static const bot_link *link_at(const struct navigator *navigator, size_t index)
{
    return &navigator->router.level->links[navigator->path[index]];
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
    bot_vec at = view->self.position;
    float distance = 0;
    float seconds = 0;
    for (size_t i = navigator->next; i < navigator->length; i++) {
        const bot_link *link = link_at(navigator, i);
        distance += bot_distance(at, link->start);
        seconds += link->seconds;
        at = link->end;
    }
    return seconds + (distance + bot_distance(at, navigator->goal)) / view->level->run_speed;
}

static bot_nav judge_progress(struct navigator *navigator, const bot_view *view)
{
    float left = seconds_left(navigator, view);
    if (isinf(navigator->least_left)) {
        // A goal that keeps moving cannot be gained on, so getting about counts as progress too.
        navigator->least_left = left;
        if (bot_distance(view->self.position, navigator->progress_position) < SAME_GOAL) {
            left = INFINITY;
        } else {
            left -= 2 * LEAST_PROGRESS;
        }
    }
    if (left < navigator->least_left - LEAST_PROGRESS) {
        navigator->least_left = fmaxf(left, 0);
        navigator->progress_at = view->time;
        navigator->progress_position = view->self.position;
    }
    return view->time - navigator->progress_at >= PATIENCE ? BOT_NAV_STUCK : BOT_NAV_MOVING;
}

static void set_goal(struct navigator *navigator, const bot_view *view, bot_vec goal)
{
    bool travelling = navigator->status == BOT_NAV_MOVING || navigator->status == BOT_NAV_STUCK;
    bool moved = !(bot_distance(goal, navigator->goal) == 0);
    if (!travelling || !(bot_distance(goal, navigator->goal) < SAME_GOAL)) {
        navigator->progress_at = view->time;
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
    } else if (!navigator->goal_node ||
               (navigator->here && !keep_to_path(navigator) && !find_path(navigator, view))) {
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

void navigator_steer(struct navigator *navigator, const bot_view *view, bot_command *command)
{
    if (navigator->status != BOT_NAV_MOVING && navigator->status != BOT_NAV_STUCK) {
        navigator->steering = (struct steering){0};
        return;
    }
    bool on_link = navigator->next < navigator->length;
    steer(&navigator->steering, view, on_link ? link_at(navigator, navigator->next) : NULL,
          navigator->goal, command);
}
