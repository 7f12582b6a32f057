// Giving turns, on one thread or on many.
#include "lab/play/player.h"

#include <botwright/fsm/check.h>

#include <pthread.h>
#include <string.h>

struct turns {
    int turns_left[3];
    char order[16];
};

static bool note_turn(size_t member, void *user)
{
    struct turns *turns = user;
    turns->order[strlen(turns->order)] = (char)('a' + member);
    return --turns->turns_left[member] > 0;
}

FSM_TEST(members_take_turns_in_order_until_each_has_had_its_last)
{
    struct turns turns = {{3, 1, 2}};
    ck_assert_int_eq(take_turns(3, true, note_turn, &turns, NULL), BOT_OK);
    ck_assert_str_eq(turns.order, "abcaca");
}

struct meeting {
    pthread_barrier_t barrier;
    int turns[BOT_MAX_SEATS];
};

/// Returns only once every member is in its turn.
static bool meet(size_t member, void *user)
{
    struct meeting *meeting = user;
    pthread_barrier_wait(&meeting->barrier);
    return ++meeting->turns[member] < 3;
}

FSM_TEST(a_full_party_on_threads_plays_all_at_once)
{
    struct meeting meeting = {0};
    pthread_barrier_init(&meeting.barrier, NULL, BOT_MAX_SEATS);
    ck_assert_int_eq(take_turns(BOT_MAX_SEATS, false, meet, &meeting, NULL), BOT_OK);
    for (size_t i = 0; i < BOT_MAX_SEATS; i++) {
        ck_assert_int_eq(meeting.turns[i], 3);
    }
    pthread_barrier_destroy(&meeting.barrier);
}

FSM_TEST(a_party_that_is_too_large_gets_no_turns)
{
    struct turns turns = {0};
    ck_assert_int_eq(take_turns(BOT_MAX_SEATS + 1, true, note_turn, &turns, NULL),
                     BOT_ERROR_ARGUMENT);
    ck_assert_str_eq(turns.order, "");
}
