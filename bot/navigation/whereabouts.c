// Where on the graph the bot is, and how the link that brought it there has turned out.
#include "bot/navigation/path.h"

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
