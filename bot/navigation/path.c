#include "bot/navigation/path.h"

#define MAX_DOORS 4 // that may lie between one another's buttons

void path_drop(struct navigator *navigator)
{
    navigator->path_node = navigator->errand = 0;
    navigator->length = navigator->next = 0;
}

struct course path_course(const struct navigator *navigator, const bot_view *view)
{
    bot_vec centre =
        navigator->here ? view->level->nodes[navigator->here].centre : view->self.position;
    return (struct course){view, centre, navigator->path + navigator->next,
                           navigator->length - navigator->next, destination(navigator)};
}

bool navigator_is_lost(struct navigator *navigator, const bot_view *view)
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
    if (node && isinf(seconds) && navigator_is_lost(navigator, view)) {
        return bot_distance(view->self.position, point) / view->level->run_speed;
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

bool path_keep_to(struct navigator *navigator)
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
    navigator->length = found ? router_path(&navigator->router, node, navigator->path) : 0;
    navigator->path_node = found ? navigator->here : 0;
    return found;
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

bool path_find(struct navigator *navigator, const bot_view *view)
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

void path_mind_doors(struct navigator *navigator, const bot_view *view)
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

float path_seconds_left(const struct navigator *navigator, const bot_view *view)
{
    const struct router *router = &navigator->router;
    bot_vec at = view->self.position;
    uint32_t node = navigator->path_node;
    float seconds = 0;
    for (size_t i = navigator->next; i < navigator->length; i++) {
        const bot_link *link = link_at(navigator, i);
        bool under_way = i == navigator->next && link == navigator->steering.link &&
                         navigator->steering.under_way;
        bot_vec shift = link_shift(link, at);
        bot_vec start = bot_vec_add(link->start, shift), end = bot_vec_add(link->end, shift);
        float whole = router_crossing_seconds(router, node, at, start) + link->seconds;
        seconds += under_way ? fminf(whole, router_crossing_seconds(router, node, at, end)) : whole;
        at = end;
        node = link->to;
    }
    return seconds + router_crossing_seconds(router, node, at, destination(navigator));
}

void navigator_review(struct navigator *navigator)
{
    for (size_t i = navigator->next; i < navigator->length; i++) {
        if (!router_is_open(&navigator->router, navigator->path[i])) {
            path_drop(navigator);
            navigator->least_left = INFINITY;
        }
    }
}
