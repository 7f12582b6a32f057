#include "bot/navigation/doors.h"

#define STAYS_OPEN FSM_SECONDS(15) // a guess, for a door that is out of sight
#define RESPONSE FSM_SECONDS(2)    // from the button to the door's first movement
#define LEAN FSM_MS(300)
#define LOCKED FSM_SECONDS(20)
#define MAX_PRESSES 3
#define NO_OPENER_TOLL 30.0F // seconds: someone else may open it
#define SHOT_RANGE 600.0F
#define SHOT_SLACK 48.0F // the point to shoot at lies within the solid that it is on

static bool has_button(const bot_mover *mover)
{
    return mover->kind == BOT_MOVER_DOOR &&
           (mover->opener == BOT_OPENER_TOUCH || mover->opener == BOT_OPENER_SHOT);
}

static float distance_to_button(const bot_mover *mover)
{
    return bot_distance(bot_vec_scale(bot_vec_add(mover->min, mover->max), 0.5F), mover->button);
}

bool door_takes_detour(const bot_mover *mover)
{
    return mover->opener == BOT_OPENER_TOUCH ||
           distance_to_button(mover) > bot_distance(mover->min, mover->max) / 2;
}

static float toll(const struct door *door, const bot_mover *mover, const bot_view *view)
{
    if (mover->kind != BOT_MOVER_DOOR || mover->opener == BOT_OPENER_APPROACH ||
        view->time < door->open_until) {
        return 0;
    }
    if (view->time < door->locked_until) {
        return INFINITY;
    }
    return has_button(mover) ? 1 + distance_to_button(mover) / view->level->run_speed
                             : NO_OPENER_TOLL;
}

void doors_set_tolls(const struct door *doors, struct router *router, const bot_view *view)
{
    for (uint32_t i = 0; i < view->level->mover_count; i++) {
        router_set_toll(router, i + 1, toll(&doors[i], &view->level->movers[i], view));
    }
}

void doors_watch(struct door *doors, struct router *router, const bot_view *view)
{
    for (size_t i = 0; i < view->mover_count; i++) {
        const bot_mover_state *state = &view->movers[i];
        if (!state->mover || state->mover > view->level->mover_count) {
            continue;
        }
        struct door *door = &doors[state->mover - 1];
        if (bot_vec_length(state->offset) > 1) {
            *door = (struct door){.open_until = view->time + STAYS_OPEN};
        } else if (!door->presses || view->time - door->pressed_at >= RESPONSE) {
            door->open_until = 0;
        }
    }
    doors_set_tolls(doors, router, view);
}

uint32_t doors_first_shut(const struct door *doors, const struct course *course)
{
    const bot_level *level = course->view->level;
    for (size_t n = 0; n < course->length && level->mover_count; n++) {
        uint32_t mover = link_door(level, course_link(course, n));
        if (mover && has_button(&level->movers[mover - 1]) &&
            course->view->time >= doors[mover - 1].open_until) {
            return mover;
        }
    }
    return 0;
}

static void note_press(struct door *door, fsm_time now)
{
    door->pressed_at = now;
    door->open_until = now + STAYS_OPEN;
    if (++door->presses >= MAX_PRESSES) {
        door_give_up(door, now + STAYS_OPEN);
    }
}

void door_mind_button(struct door *door, const bot_mover *mover, const bot_view *view)
{
    bot_vec position = view->self.position;
    if (flat_distance(position, mover->button) > BODY_RADIUS ||
        fabsf(position.z - mover->button.z) > 2 * BODY_HALF_HEIGHT) {
        door->reached_at = 0;
    } else if (!door->reached_at) {
        door->reached_at = view->time;
    } else if (view->time - door->reached_at >= LEAN) {
        door->reached_at = 0;
        note_press(door, view->time);
    }
}

void door_give_up(struct door *door, fsm_time now)
{
    door->locked_until = now + LOCKED;
}

void door_take_aim(const bot_mover *mover, const bot_view *view, struct guidance *guidance)
{
    const bot_level *level = view->level;
    float distance = bot_distance(view->self.eye, mover->button);
    if (mover->opener != BOT_OPENER_SHOT || distance > SHOT_RANGE) {
        return;
    }
    float clear = level->trace ? level->trace(level->user, view->self.eye, mover->button) : 1;
    if ((1 - clear) * distance < SHOT_SLACK) {
        *guidance = (struct guidance){.looks = true, .focus = mover->button, .fires = true};
    }
}
