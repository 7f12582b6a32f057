#include "bot/navigation/navigator.h"

#include "bot/navigation/path.h"

#include <stdlib.h>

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
    if (!navigator->here || path_keep_to(navigator)) {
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
    set_goal(navigator, view, goal);
    path_mind_doors(navigator, view);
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
