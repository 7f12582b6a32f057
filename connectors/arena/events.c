// Events on their way from the game to the seats.
#include "connectors/arena/host.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 32,
};

static bool resize(struct event_list *list, size_t capacity)
{
    bot_event *events = realloc(list->events, capacity * sizeof *events);
    if (events) {
        list->events = events;
        list->capacity = capacity;
    }
    return events != NULL;
}

bool seat_reserve_events(struct seat *seat)
{
    return resize(&seat->unseen, FIRST_CAPACITY) && resize(&seat->shown, FIRST_CAPACITY);
}

/// A list that can grow no more gives up its oldest quarter.
static void post(struct seat *seat, const bot_event *event)
{
    struct event_list *list = &seat->unseen;
    if (list->count == list->capacity &&
        (list->capacity == SEAT_MAX_EVENTS || !resize(list, 2 * list->capacity))) {
        size_t lost = list->count / 4;
        list->count -= lost;
        list->lost += (int64_t)lost;
        memmove(list->events, list->events + lost, list->count * sizeof *list->events);
    }
    list->events[list->count++] = *event;
}

static void note_blow(struct host *host, const struct arena_event *event)
{
    if (event->other && (event->kind == ARENA_DAMAGED || event->kind == ARENA_DIED)) {
        host->blows[host->blow_count++ % HOST_BLOWS] = (struct blow){
            .victim = host_player_id(host, event->player),
            .attacker = host_player_id(host, event->other),
            .damage = event->amount,
            .is_death = event->kind == ARENA_DIED,
        };
    }
}

void host_relay_event(const struct arena_event *event, void *user)
{
    static const bot_event_kind kinds[] = {
        [ARENA_SPAWNED] = BOT_EVENT_SPAWNED,     [ARENA_DAMAGED] = BOT_EVENT_DAMAGED,
        [ARENA_PICKED_UP] = BOT_EVENT_PICKED_UP, [ARENA_KILLED] = BOT_EVENT_KILLED,
        [ARENA_DIED] = BOT_EVENT_DIED,
    };
    struct host *host = user;
    note_blow(host, event);
    struct seat *seat = host->seats[arena_place_of(host->game, event->player)];
    if (!seat) {
        return;
    }
    bot_event told = {.kind = kinds[event->kind], .amount = event->amount};
    if (event->kind == ARENA_PICKED_UP) {
        const bot_item *item = &host->level.items[event->item];
        told.other = item->id;
        memcpy(told.name, item->name, sizeof told.name);
    } else if (event->other) {
        told.other = host_player_id(host, event->other);
        memcpy(told.name, event->other->name, sizeof told.name);
    }
    if (event->kind == ARENA_DAMAGED && event->other) {
        told.direction = bot_vec_unit(
            bot_vec_sub(arena_lift(event->other->position), arena_lift(event->player->position)));
    }
    post(seat, &told);
}

static bool is_among(const struct seat *seat, struct chat_audience audience)
{
    return audience.reach == CHAT_TO_TEAM ? (bot_team)seat->player->team == audience.team
           : audience.reach == CHAT_TO_ONE
               ? bot_id_equal(host_player_id(seat->host, seat->player), audience.player)
               : true;
}

void seat_tell(struct seat *speaker, const char *text, struct chat_audience audience)
{
    const struct host *host = speaker->host;
    bot_event chat = {.kind = BOT_EVENT_CHAT,
                      .other = host_player_id(host, speaker->player),
                      .amount = (int)audience.reach};
    memcpy(chat.name, speaker->player->name, sizeof chat.name);
    bot_text_copy(chat.text, sizeof chat.text, text);
    for (int place = 0; place < ARENA_MAX_PLAYERS; place++) {
        struct seat *seat = host->seats[place];
        if (seat && seat != speaker && is_among(seat, audience)) {
            post(seat, &chat);
        }
    }
}

void seat_relay_chat(struct seat *speaker)
{
    if (*speaker->say) {
        seat_tell(speaker, speaker->say, (struct chat_audience){CHAT_TO_ALL});
        *speaker->say = '\0';
    }
}
