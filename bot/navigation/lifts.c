// Waiting for a lift or a moving platform, riding it, and getting off.
#include "bot/navigation/steering.h"

#define CLEARANCE 24.0F // between a waiting body and the shaft
#define STRIDE 40.0F    // the widest gap that a runner crosses to or from a platform

/// Where the position of a body is that stands on the mover.
struct deck {
    bot_vec centre;
    bot_vec reach; ///< From the centre to the edges.
};

const bot_mover_state *find_mover(const bot_view *view, uint32_t mover)
{
    for (size_t i = 0; i < view->mover_count; i++) {
        if (view->movers[i].mover == mover) {
            return &view->movers[i];
        }
    }
    return NULL;
}

static struct deck deck_of(const bot_mover *mover, bot_vec offset)
{
    bot_vec reach = bot_vec_scale(flat_way(mover->min, mover->max), 0.5F);
    bot_vec corner = {mover->min.x, mover->min.y, mover->max.z - BODY_FLOOR};
    return (struct deck){bot_vec_add(bot_vec_add(corner, reach), offset), reach};
}

/// The point of the deck, or of one that is `margin` larger all round, nearest to `point`.
static bot_vec nearest_on(struct deck deck, bot_vec point, float margin)
{
    float x = fmaxf(deck.reach.x + margin, 0), y = fmaxf(deck.reach.y + margin, 0);
    return (bot_vec){fminf(fmaxf(point.x, deck.centre.x - x), deck.centre.x + x),
                     fminf(fmaxf(point.y, deck.centre.y - y), deck.centre.y + y), deck.centre.z};
}

static float gap_to(struct deck deck, bot_vec point)
{
    return flat_distance(point, nearest_on(deck, point, BODY_RADIUS));
}

static struct stride wait_at(const bot_view *view, bot_vec place, bot_vec watched)
{
    return (struct stride){motion_stop_at(view, place),
                           .waits = flat_distance(view->self.position, place) < 2 * STRIDE,
                           .guidance.ahead = flat_way(view->self.position, watched)};
}

/// A lift that came down on the body would go back up, or crush it.
static bot_vec waiting_place(const bot_mover *mover, const bot_link *link)
{
    struct deck deck = deck_of(mover, (bot_vec){0});
    bot_vec out = flat_way(deck.centre, link->start);
    bot_vec side = fabsf(out.x) - deck.reach.x > fabsf(out.y) - deck.reach.y
                       ? (bot_vec){copysignf(1, out.x), 0, 0}
                       : (bot_vec){0, copysignf(1, out.y), 0};
    return advanced(link->start, side, mover->kind == BOT_MOVER_LIFT ? CLEARANCE : 0);
}

static struct stride board(const bot_view *view, const bot_link *link, const bot_mover *mover,
                           const bot_mover_state *state)
{
    struct deck deck = deck_of(mover, state->offset);
    float rise = deck.centre.z - view->self.position.z;
    bool is_here = mover->kind == BOT_MOVER_LIFT
                       ? bot_vec_length(state->offset) < STEP_HEIGHT / 2 || rise < STEP_HEIGHT
                       : rise < STEP_HEIGHT && rise > -STRIDE && gap_to(deck, link->start) < STRIDE;
    if (!is_here) {
        return wait_at(view, waiting_place(mover, link), deck.centre);
    }
    bool is_near = gap_to(deck, view->self.position) < 2 * STRIDE;
    struct stride stride = run_at(view, is_near ? deck.centre : link->start, INFINITY);
    stride.jump = is_near && rise > STEP_HEIGHT && rise < STRIDE;
    return stride;
}

/// With no mover to watch, the start is taken to be on the lift.
static struct stride ride_blind(struct steering *steering, const bot_view *view,
                                const bot_link *link)
{
    float height = view->self.position.z;
    steering->under_way = steering->holds_node = fabsf(height - link->start.z) > STEP_HEIGHT;
    return fabsf(height - link->end.z) < STEP_HEIGHT ? run_at(view, link->end, INFINITY)
                                                     : wait_at(view, link->start, link->end);
}

struct stride ride_lift(struct steering *steering, const struct course *course)
{
    const bot_view *view = course->view;
    const bot_link *link = course_first(course);
    bot_vec position = view->self.position;
    if (!link->mover || link->mover > view->level->mover_count) {
        return ride_blind(steering, view, link);
    }
    const bot_mover *mover = &view->level->movers[link->mover - 1];
    const bot_mover_state *seen = find_mover(view, link->mover);
    bot_mover_state state = seen ? *seen : (bot_mover_state){0};
    struct deck deck = deck_of(mover, state.offset);

    // A lift's box may take in rails or a roof, so its floor is reckoned from the link too.
    float floor = mover->kind == BOT_MOVER_LIFT
                      ? fminf(deck.centre.z, link->start.z + state.offset.z)
                      : deck.centre.z;
    steering->holds_node = gap_to(deck, position) == 0 && position.z > floor - STEP_HEIGHT;
    bool is_level = position.z > link->end.z - STEP_HEIGHT / 2;
    bool has_stopped = bot_distance(state.offset, mover->travel) < 1;
    if (steering->under_way && (is_level || has_stopped) &&
        (mover->kind == BOT_MOVER_LIFT || gap_to(deck, link->end) < STRIDE)) {
        struct stride stride = run_at(view, leap_landing(view, link), INFINITY);
        stride.jump = has_stopped && position.z < link->end.z - STEP_HEIGHT;
        return stride;
    }
    steering->under_way = steering->holds_node;
    if (!steering->holds_node) {
        return board(view, link, mover, &state);
    }
    // In the middle nothing overhangs, and there a lift senses its rider.
    struct stride stride = wait_at(view, deck.centre, link->end);
    stride.waits = true;
    return stride;
}
