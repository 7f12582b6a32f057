// The radio: a connector around another, which adds team-mates' messages to its events.
#include "base/array.h"
#include "bot/errors.h"

#include <botwright/bot/team.h>

#include <pthread.h>
#include <string.h>

struct bot_radio {
    pthread_mutex_t lock; ///< Over the list, and each receiver's team and inbox.
    struct receiver *receivers;
};

struct receiver {
    bot_radio *radio;
    struct receiver *next;
    bot_connector inner;
    bot_team team; ///< As of its latest tick.
    bool has_ticked;

    struct delivery {
        bot_team team; ///< The sender's.
        bot_event event;
    } * inbox;
    size_t inbox_count, inbox_room;
    bot_event *events; ///< Of the latest observation.
    size_t event_room;
};

bot_radio *bot_radio_create(void)
{
    bot_radio *radio = calloc(1, sizeof *radio);
    if (radio) {
        pthread_mutex_init(&radio->lock, NULL);
    }
    return radio;
}

void bot_radio_destroy(bot_radio *radio)
{
    if (radio) {
        pthread_mutex_destroy(&radio->lock);
        free(radio);
    }
}

/// False when out of memory.
static bool empty_inbox(struct receiver *receiver, bot_observation *observation)
{
    size_t count = observation->event_count;
    bool ok = ARRAY_RESERVE(receiver->events, receiver->event_room, count + receiver->inbox_count);
    if (!ok) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        receiver->events[i] = observation->events[i];
    }
    for (size_t i = 0; i < receiver->inbox_count; i++) {
        if (receiver->inbox[i].team == receiver->team) {
            receiver->events[count++] = receiver->inbox[i].event;
        }
    }
    receiver->inbox_count = 0;
    observation->events = receiver->events;
    observation->event_count = count;
    return true;
}

static bot_status sense(void *user, bot_observation *observation, bot_error *error)
{
    struct receiver *receiver = user;
    bot_status status = receiver->inner.sense(receiver->inner.user, observation, error);
    if (status != BOT_OK) {
        return status;
    }
    pthread_mutex_lock(&receiver->radio->lock);
    receiver->team = observation->self.team;
    receiver->has_ticked = true;
    bool ok = !receiver->inbox_count || empty_inbox(receiver, observation);
    pthread_mutex_unlock(&receiver->radio->lock);
    return ok ? BOT_OK : out_of_memory(error);
}

/// False when out of memory.
static bool deliver(struct receiver *receiver, bot_team team, const bot_event *message)
{
    if (receiver->inbox_count == BOT_MAX_INBOX) {
        memmove(receiver->inbox, receiver->inbox + 1,
                --receiver->inbox_count * sizeof *receiver->inbox);
    }
    bool ok = ARRAY_RESERVE(receiver->inbox, receiver->inbox_room, receiver->inbox_count + 1);
    if (ok) {
        receiver->inbox[receiver->inbox_count++] = (struct delivery){team, *message};
    }
    return ok;
}

static bool broadcast(const struct receiver *sender, const bot_command *command)
{
    bool ok = true;
    pthread_mutex_lock(&sender->radio->lock);
    for (struct receiver *other = sender->radio->receivers; other; other = other->next) {
        // One that has yet to learn its team sorts its letters when it does.
        bool may_hear = other != sender && (!other->has_ticked || other->team == sender->team);
        for (size_t i = 0; may_hear && i < command->message_count; i++) {
            ok &= deliver(other, sender->team, &command->messages[i]);
        }
    }
    pthread_mutex_unlock(&sender->radio->lock);
    return ok;
}

static bot_status act(void *user, const bot_command *command, bot_error *error)
{
    const struct receiver *receiver = user;
    if (command->message_count && receiver->team && !broadcast(receiver, command)) {
        return out_of_memory(error);
    }
    return receiver->inner.act(receiver->inner.user, command, error);
}

static void leave(void *user)
{
    struct receiver *receiver = user;
    pthread_mutex_lock(&receiver->radio->lock);
    struct receiver **link = &receiver->radio->receivers;
    while (*link != receiver) {
        link = &(*link)->next;
    }
    *link = receiver->next;
    pthread_mutex_unlock(&receiver->radio->lock);
    receiver->inner.close(receiver->inner.user);
    free(receiver->inbox);
    free(receiver->events);
    free(receiver);
}

bot_status bot_radio_attach(bot_radio *radio, bot_connector *connector, bot_error *error)
{
    struct receiver *receiver = calloc(1, sizeof *receiver);
    if (!receiver) {
        return out_of_memory(error);
    }
    receiver->radio = radio;
    receiver->inner = *connector;
    pthread_mutex_lock(&radio->lock);
    receiver->next = radio->receivers;
    radio->receivers = receiver;
    pthread_mutex_unlock(&radio->lock);
    *connector = (bot_connector){connector->game, sense, act, leave, receiver};
    return BOT_OK;
}
