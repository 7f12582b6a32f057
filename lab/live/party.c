#include "lab/live/party.h"

#include "base/c_locale.h"

#include <pthread.h>
#include <string.h>

struct party {
    party_turn *turn;
    void *user;
    pthread_mutex_t gate; ///< Held until all the threads are there, or cannot be.
    bool is_off;
};

struct member {
    struct party *party;
    size_t index;
    pthread_t thread;
};

static void play_in_turn(size_t count, party_turn *turn, void *user)
{
    bool has_left[BOT_MAX_SEATS] = {0};
    for (size_t playing = count; playing;) {
        for (size_t i = 0; i < count; i++) {
            if (!has_left[i] && !turn(i, user)) {
                has_left[i] = true;
                playing--;
            }
        }
    }
}

static void *play_alone(void *user)
{
    const struct member *member = user;
    struct party *party = member->party;
    pthread_mutex_lock(&party->gate);
    bool plays = !party->is_off;
    pthread_mutex_unlock(&party->gate);
    locale_t process_wide = c_locale_enter(); // which a bot may set
    while (plays) {
        plays = party->turn(member->index, party->user);
    }
    c_locale_leave(process_wide);
    return NULL;
}

bot_status party_play(size_t count, bool in_turn, party_turn *turn, void *user, bot_error *error)
{
    if (count > BOT_MAX_SEATS) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a party has at most %d members", BOT_MAX_SEATS);
    }
    if (in_turn || count == 1) {
        play_in_turn(count, turn, user);
        return BOT_OK;
    }
    struct party party = {turn, user, PTHREAD_MUTEX_INITIALIZER};
    struct member members[BOT_MAX_SEATS];
    size_t started = 0;
    int failure = 0;
    pthread_mutex_lock(&party.gate);
    while (started < count && !failure) {
        members[started] = (struct member){&party, started};
        failure = pthread_create(&members[started].thread, NULL, play_alone, &members[started]);
        started += !failure;
    }
    party.is_off = failure;
    pthread_mutex_unlock(&party.gate);
    for (size_t i = 0; i < started; i++) {
        pthread_join(members[i].thread, NULL);
    }
    return failure ? bot_fail(error, BOT_ERROR_SYSTEM, "cannot start a thread for bot %zu: %s",
                              started + 1, strerror(failure))
                   : BOT_OK;
}
