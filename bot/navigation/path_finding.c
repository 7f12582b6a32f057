#include "bot/navigation/path_finding.h"

#include <stdlib.h>

#define SAME_PLACE 64.0F // a search from this near is good enough to go on with
#define LIFT_WAIT 4.0F   // seconds for a lift to come
#define LINE_SLACK 1.0F  // by which a line may miss a link and still count as crossing it
#define MAX_FAILURES 3
#define POCKET_SHARE 20 // a pocket holds less than one in so many of the level's links

/// The best way found into a node.
struct visit {
    uint32_t search;
    uint32_t from; ///< The node before it.
    uint32_t link;
    float seconds;
    bool settled;
    bot_vec arrival;
};

struct lead {
    float seconds;
    uint32_t node;
};

bot_vec link_heading(const bot_link *link)
{
    return bot_vec_unit(bot_vec_flat(bot_vec_sub(link->end, link->start)));
}

bot_vec link_left(const bot_link *link)
{
    return bot_vec_unit((bot_vec){link->start.y - link->end.y, link->end.x - link->start.x, 0});
}

bot_vec link_shift(const bot_link *link, bot_vec point)
{
    if (link->left == 0 && link->right == 0) {
        return (bot_vec){0};
    }
    bot_vec left = link_left(link);
    float aside = bot_vec_dot(bot_vec_sub(point, link->start), left);
    return bot_vec_scale(left, fmaxf(-link->right, fminf(link->left, aside)));
}

uint32_t link_door(const bot_level *level, const bot_link *link)
{
    if (!link->mover || link->mover > level->mover_count || link->kind == BOT_LINK_LIFT) {
        return 0;
    }
    const bot_mover *door = &level->movers[link->mover - 1];
    bot_vec nearest = {fmaxf(door->min.x, fminf(door->max.x, link->start.x)),
                       fmaxf(door->min.y, fminf(door->max.y, link->start.y)), link->start.z};
    bot_vec way = bot_vec_sub(link->end, link->start);
    return bot_vec_dot(way, bot_vec_sub(nearest, link->start)) >= 0 ? link->mover : 0;
}

bool router_open(struct router *router, const bot_level *level)
{
    router_close(router);
    router->level = level;
    router->links = level->links;
    router->visits = calloc(level->node_count + 1, sizeof *router->visits);
    router->leads = malloc((level->link_count + 1) * sizeof *router->leads);
    router->promising = malloc((level->link_count + 1) * sizeof *router->promising);
    router->notes = malloc((level->link_count + 1) * sizeof *router->notes);
    router->note_numbers = calloc(level->link_count + 1, sizeof *router->note_numbers);
    router->tolls = calloc(level->mover_count + 1, sizeof *router->tolls);
    if (router->notes) {
        router->notes[router->note_count++] = (struct link_note){0};
    }
    return router->visits && router->leads && router->promising && router->notes &&
           router->note_numbers && router->tolls;
}

void router_close(struct router *router)
{
    free(router->visits);
    free(router->leads);
    free(router->promising);
    free(router->notes);
    free(router->note_numbers);
    free(router->tolls);
    *router = (struct router){0};
}

uint32_t router_locate(const struct router *router, bot_vec point)
{
    const bot_level *level = router->level;
    bool can = level && level->locate && isfinite(point.x + point.y + point.z);
    uint32_t node = can ? level->locate(level->user, point) : 0;
    return node && node < level->node_count ? node : 0;
}

static inline void push_lead(struct router *router, struct lead lead)
{
    size_t at = router->lead_count++;
    for (; at > 0 && router->leads[(at - 1) / 2].seconds > lead.seconds; at = (at - 1) / 2) {
        router->leads[at] = router->leads[(at - 1) / 2];
    }
    router->leads[at] = lead;
}

static uint32_t pop_lead(struct router *router)
{
    struct lead *leads = router->leads;
    uint32_t best = leads[0].node;
    struct lead last = leads[--router->lead_count];
    size_t at = 0;
    for (size_t child = 1; child < router->lead_count; at = child, child = 2 * at + 1) {
        // The place after the heap's end still holds `last`, so an only child needs no branch.
        child += leads[child + 1].seconds < leads[child].seconds;
        if (leads[child].seconds >= last.seconds) {
            break;
        }
        leads[at] = leads[child];
    }
    leads[at] = last;
    return best;
}

void router_begin(struct router *router, uint32_t node, bot_vec origin, bot_team team)
{
    if (node == router->start && team == router->team &&
        bot_distance(origin, router->origin) < SAME_PLACE) {
        return;
    }
    router->start = node;
    router->origin = origin;
    router->team = team;
    router->search++;
    router->lead_count = router->links_seen = 0;
    if (node) {
        router->visits[node] = (struct visit){.search = router->search, .arrival = origin};
        push_lead(router, (struct lead){0, node});
    }
}

inline bool router_is_open(const struct router *router, uint32_t link)
{
    const bot_link *way = &router->level->links[link];
    const struct link_note *note = router_note(router, link);
    return (!way->closed_to || way->closed_to != router->team) && !note->closed_until &&
           note->failures < MAX_FAILURES && !(router->closed_kinds >> way->kind & 1);
}

static bool leads_into_harm(const bot_level *level, uint32_t from, const bot_link *link)
{
    return level->nodes[link->to].harmful && !level->nodes[from].harmful;
}

static inline float link_seconds(const struct router *router, uint32_t index)
{
    const bot_link *link = &router->level->links[index];
    float toll = link->mover ? router->tolls[link_door(router->level, link)] : 0;
    const struct link_note *note = router_note(router, index);
    return link->seconds + note->delay + note->cost +
           (link->kind == BOT_LINK_LIFT ? LIFT_WAIT : toll);
}

/// Lists the links out of a node that might better a way. A link's own time rules out most, since
/// all else only adds to it. No branch asks which, for a processor could not foresee that.
static size_t list_promising(struct router *router, uint32_t node)
{
    const bot_node *place = &router->level->nodes[node];
    const bot_link *links = router->links;
    const struct visit *visits = router->visits;
    uint32_t search = router->search, *promising = router->promising;
    float so_far = visits[node].seconds;
    size_t count = 0;
    for (uint32_t i = place->first_link, end = i + place->link_count; i < end; i++) {
        const struct visit *next = &visits[links[i].to];
        bool is_new = next->search != search, is_sooner = so_far + links[i].seconds < next->seconds;
        promising[count] = i;
        count += is_new | is_sooner;
    }
    return count;
}

static void settle(struct router *router, uint32_t node)
{
    const bot_level *level = router->level;
    struct visit *visit = &router->visits[node];
    router->links_seen += level->nodes[node].link_count;
    visit->settled = true;
    for (size_t n = 0, count = list_promising(router, node); n < count; n++) {
        uint32_t i = router->promising[n];
        const bot_link *link = &router->links[i];
        struct visit *next = &router->visits[link->to];
        if (!router_is_open(router, i) || leads_into_harm(level, node, link)) {
            continue;
        }
        struct passage passage = router_pass(router, node, visit->arrival, link);
        float seconds = visit->seconds + passage.approach_seconds + link_seconds(router, i);
        bool is_better = next->search != router->search ? seconds < INFINITY
                                                        : !next->settled && seconds < next->seconds;
        // Nodes that share links, which only a damaged level has, could overfill the heap.
        if (is_better && router->lead_count <= level->link_count) {
            *next = (struct visit){router->search, node, i, seconds, .arrival = passage.end};
            push_lead(router, (struct lead){seconds, link->to});
        }
    }
}

/// Takes the search one lead further. It must have one.
static void advance(struct router *router)
{
    uint32_t next = pop_lead(router);
    if (!router->visits[next].settled) {
        settle(router, next);
    }
}

float router_seconds(struct router *router, uint32_t node, bot_vec point, float most)
{
    if (!node || !router->start) {
        return INFINITY;
    }
    const struct visit *goal = &router->visits[node];
    while (goal->search != router->search || !goal->settled) {
        if (!router->lead_count || router->leads[0].seconds > most) {
            return INFINITY;
        }
        advance(router);
    }
    return goal->seconds + router_crossing_seconds(router, node, goal->arrival, point);
}

/// Whether the line leaves its node by a link, within the link's width.
static bool line_crosses(const bot_link *link, bot_vec from, bot_vec line)
{
    bot_vec heading = link_heading(link), gap = bot_vec_sub(from, link->start);
    float advance = bot_vec_dot(line, heading);
    float share = advance > 0 ? fmaxf(0, -bot_vec_dot(gap, heading) / advance) : INFINITY;
    float aside = bot_vec_dot(bot_vec_add(gap, bot_vec_scale(line, share)), link_left(link));
    return share <= 1 && aside <= link->left + LINE_SLACK && aside >= -link->right - LINE_SLACK;
}

/// The link by which the line leaves a node, if that is a plain walk; else the level's link count.
static size_t plain_exit(const struct router *router, uint32_t node, bot_vec from, bot_vec line)
{
    const bot_level *level = router->level;
    const bot_node *place = &level->nodes[node];
    for (uint32_t i = place->first_link; i < place->first_link + place->link_count; i++) {
        const bot_link *link = &level->links[i];
        if (link->kind == BOT_LINK_WALK && link->left + link->right > 0 && !link->mover &&
            line_crosses(link, from, line) && router_is_open(router, i) &&
            link_seconds(router, i) == link->seconds && !level->nodes[link->to].harmful) {
            return i;
        }
    }
    return level->link_count;
}

bool router_goes_straight(const struct router *router, bot_vec origin, uint32_t node, bot_vec point,
                          uint32_t *links, size_t *count)
{
    const bot_level *level = router->level;
    if (!node || !router->start || node == router->start || level->agility > 0) {
        return false;
    }
    size_t length = 0;
    for (uint32_t at = router->start; at != node; length++) {
        size_t link = plain_exit(router, at, origin, bot_vec_sub(point, origin));
        if (link == level->link_count || length == level->node_count) {
            return false;
        }
        if (links) {
            links[length] = (uint32_t)link;
            *count = length + 1;
        }
        at = level->links[link].to;
    }
    return true;
}

bool router_is_stranded(struct router *router)
{
    while (router->links_seen < router->level->link_count / POCKET_SHARE) {
        if (!router->lead_count) {
            return true;
        }
        advance(router);
    }
    return false;
}

/// A note of the link's own, to write in.
static struct link_note *own_note(struct router *router, uint32_t link)
{
    if (!router->note_numbers[link]) {
        router->note_numbers[link] = router->note_count;
        router->notes[router->note_count++] = (struct link_note){0};
    }
    return &router->notes[router->note_numbers[link]];
}

void router_delay(struct router *router, uint32_t link, float seconds)
{
    own_note(router, link)->delay += seconds;
    router->start = 0; // The search so far no longer holds.
}

bool router_set_cost(struct router *router, uint32_t link, float seconds)
{
    if (router_note(router, link)->cost == seconds) {
        return false;
    }
    own_note(router, link)->cost = seconds;
    router->start = 0;
    return true;
}

void router_relent(struct router *router)
{
    for (uint32_t i = 1; i < router->note_count; i++) {
        router->notes[i].delay /= 2;
    }
    router->start = 0;
}

static void expect_opening(struct router *router, fsm_time time)
{
    if (time && (!router->next_opening || time < router->next_opening)) {
        router->next_opening = time;
    }
}

static void close_until(struct router *router, struct link_note *note, fsm_time until)
{
    if (!note->closed_until != !until) {
        router->start = 0;
    }
    note->closed_until = until;
    expect_opening(router, until);
}

void router_close_link(struct router *router, uint32_t link, fsm_time until)
{
    close_until(router, own_note(router, link), until);
}

void router_close_kind(struct router *router, bot_link_kind kind, bool closed)
{
    if ((router->closed_kinds >> kind & 1) != closed) {
        router->closed_kinds ^= 1U << kind;
        router->start = 0;
    }
}

void router_set_toll(struct router *router, uint32_t mover, float seconds)
{
    if (router->tolls[mover] != seconds) {
        router->tolls[mover] = seconds;
        router->start = 0;
    }
}

void router_reopen(struct router *router, fsm_time now)
{
    if (!router->next_opening || now < router->next_opening) {
        return;
    }
    router->next_opening = 0;
    for (uint32_t i = 1; i < router->note_count; i++) {
        fsm_time until = router->notes[i].closed_until;
        close_until(router, &router->notes[i], until > now ? until : 0);
    }
}

void router_note_attempt(struct router *router, uint32_t link, bool worked)
{
    int before = router_note(router, link)->failures, failures = worked ? 0 : before + 1;
    if (before < MAX_FAILURES && failures != before) {
        own_note(router, link)->failures = failures;
        router->start = failures == MAX_FAILURES ? 0 : router->start;
    }
}

size_t router_path(const struct router *router, uint32_t node, uint32_t *links)
{
    size_t count = 0;
    for (uint32_t at = node; at != router->start; at = router->visits[at].from) {
        count++;
    }
    size_t i = count;
    for (uint32_t at = node; at != router->start; at = router->visits[at].from) {
        links[--i] = router->visits[at].link;
    }
    return count;
}

const bot_link *router_step_back(const struct router *router, uint32_t *node)
{
    const struct visit *visit = &router->visits[*node];
    if (!router->start || *node == router->start || visit->search != router->search) {
        return NULL;
    }
    *node = visit->from;
    return &router->level->links[visit->link];
}
