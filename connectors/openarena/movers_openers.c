// What a player must do to set a door or a lift going.
#include "connectors/openarena/movers_plan.h"

/// The search for what opens a door ends after so many buttons, triggers and relays.
#define MAX_SOURCES 32

/// A way to set a mover going.
struct control {
    enum {
        UNUSABLE,
        DISTANT_TRIGGER,
        SHOT_BUTTON,
        TOUCHED_BUTTON,
        OWN
    } merit;
    bot_opener opener;
    bot_vec point;
};

/// NULL if the part is no mover, or this kind of game does not have it.
static bot_mover *mover_of(const struct oa_plan *plan, const struct oa_part *part)
{
    uint32_t place = plan->movers->by_model[part->model];
    return place ? &plan->movers->shown[place - 1] : NULL;
}

static bot_vec centre_of(const bot_mover *mover)
{
    return oa_box_centre((struct oa_box){mover->min, mover->max});
}

/// Lowers a point to where a player would stand, if such a player still reaches up to `bottom`.
static bot_vec stand_below(const struct oa_movers *movers, bot_vec point, float bottom)
{
    bot_vec lowest = {point.x, point.y, bottom - OA_PLAYER_ABOVE - OA_PLAYER_BELOW};
    float reach =
        fminf(oa_bsp_trace(movers->bsp, point, lowest), oa_movers_trace(movers, point, lowest));
    if (reach > 0 && reach < 1) {
        point.z += (lowest.z - point.z) * reach + OA_PLAYER_BELOW;
    }
    return point;
}

/// The middle of the face that is met when coming along `way`.
static bot_vec face_of(const bot_mover *button, bot_vec way)
{
    float depth = oa_extent_along(bot_vec_sub(button->max, button->min), way);
    return bot_vec_sub(centre_of(button), bot_vec_scale(way, depth / 2));
}

static bot_vec touching_place(const bot_mover *button, bot_vec way)
{
    bot_vec body = {OA_PLAYER_RADIUS, OA_PLAYER_RADIUS,
                    way.z < 0 ? OA_PLAYER_BELOW : OA_PLAYER_ABOVE};
    return bot_vec_sub(face_of(button, way), bot_vec_scale(way, oa_extent_along(body, way)));
}

/// A button is meant to be pressed the way that it slides, but any face will do if a wall hides
/// that one.
static bot_vec pressing_way(const struct oa_bsp *bsp, const bot_mover *button, bot_vec sliding)
{
    const bot_vec ways[] = {sliding, {.x = 1}, {.x = -1}, {.y = 1}, {.y = -1}, {.z = -1}};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        bot_vec before = bot_vec_sub(face_of(button, ways[i]), ways[i]);
        if (oa_bsp_trace(bsp, touching_place(button, ways[i]), before) == 1) {
            return ways[i];
        }
    }
    return sliding;
}

static struct control button_control(const struct oa_plan *plan, const struct oa_part *part)
{
    const bot_mover *button = mover_of(plan, part);
    if (!button) {
        return (struct control){0};
    }
    bot_vec way = pressing_way(plan->movers->bsp, button, oa_sliding_way(part->block));
    if (oa_block_number(part->block, "health") > 0) {
        return (struct control){SHOT_BUTTON, BOT_OPENER_SHOT, face_of(button, way)};
    }
    bot_vec point = touching_place(button, way);
    point = way.z == 0 ? stand_below(plan->movers, point, button->min.z) : point;
    return (struct control){TOUCHED_BUTTON, BOT_OPENER_TOUCH, point};
}

/// A trigger on a lift, or on both sides of a door, is met by whoever comes to use it.
static struct control trigger_control(const struct oa_plan *plan, const struct oa_part *part,
                                      const bot_mover *mover)
{
    struct oa_box box = oa_box_shift(oa_bsp_model_box(plan->movers->bsp, part->model),
                                     oa_block_point(part->block, "origin"));
    bot_vec user = centre_of(mover);
    user.z = mover->kind == BOT_MOVER_LIFT ? mover->max.z : mover->min.z;
    user.z += OA_PLAYER_BELOW;
    if (oa_box_distance(oa_box_grow(box, (bot_vec){.z = OA_PLAYER_ABOVE}), user) == 0) {
        return (struct control){.merit = OWN, .opener = BOT_OPENER_APPROACH};
    }
    return (struct control){DISTANT_TRIGGER, BOT_OPENER_TOUCH,
                            stand_below(plan->movers, oa_box_centre(box), box.min.z)};
}

static struct control better(struct control a, struct control b, bot_vec mover)
{
    if (a.merit != b.merit) {
        return a.merit > b.merit ? a : b;
    }
    return bot_distance(a.point, mover) <= bot_distance(b.point, mover) ? a : b;
}

/// The best of all that a player can do to fire `name`, directly or through relays.
static struct control find_control(const struct oa_plan *plan, const char *name,
                                   const bot_mover *mover)
{
    struct control best = {0};
    const char *names[1 + MAX_SOURCES] = {name};
    size_t sources = 0;
    for (size_t next = 0, count = 1; next < count; next++) {
        for (const struct oa_part *part = plan->parts; part < plan->parts + plan->count; part++) {
            if (!oa_is_named(names[next], part->target)) {
                continue;
            }
            if (++sources > MAX_SOURCES) {
                return best;
            }
            if (oa_is_named(part->class, "func_button")) {
                best = better(best, button_control(plan, part), centre_of(mover));
            } else if (oa_is_named(part->class, "trigger_multiple") && part->model) {
                best = better(best, trigger_control(plan, part, mover), centre_of(mover));
            } else if (*part->name) {
                names[count++] = part->name;
            }
        }
    }
    return best;
}

/// The members of a team move as one, so a name or a health that one has counts for all.
static struct control find_opener(const struct oa_plan *plan, const struct oa_part *own,
                                  const bot_mover *mover)
{
    struct control control = {.opener = BOT_OPENER_APPROACH};
    for (const struct oa_part *part = plan->parts; part < plan->parts + plan->count; part++) {
        const bot_mover *member = mover_of(plan, part);
        if (!member || (part != own && !oa_is_named(own->team, part->team))) {
            continue;
        }
        if (oa_is_named(part->class, "func_door") && oa_block_number(part->block, "health") > 0) {
            control = (struct control){OWN, BOT_OPENER_SHOT, centre_of(member)};
        }
        if (*part->name) {
            struct control found = find_control(plan, part->name, mover);
            return found.merit || !control.merit ? found : control;
        }
    }
    return control;
}

void oa_plan_add_opener(const struct oa_plan *plan, size_t index)
{
    bot_mover *mover = &plan->movers->shown[index];
    if (mover->kind != BOT_MOVER_DOOR && mover->kind != BOT_MOVER_LIFT) {
        return;
    }
    const struct oa_part *part = plan->parts; // Only a part can have given it that kind.
    while (mover_of(plan, part) != mover) {
        part++;
    }
    struct control control = find_opener(plan, part, mover);
    mover->opener = control.opener;
    mover->button = control.point;
}
