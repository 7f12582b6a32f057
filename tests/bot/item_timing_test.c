// When a bot expects an item back, and whether it knows or guesses.
#include "base/random.h"

#include <botwright/bot/rig.h>

#define AT(...) ((bot_vec){__VA_ARGS__})
#define RESPAWN FSM_SECONDS(30)

static bot_rig *rig_with_reaction(fsm_time reaction)
{
    static const fsm_behaviour idle = {"idle"};
    return bot_rig_create_with(&(bot_rig_options){.state = &idle, .client.reaction = reaction});
}

static const bot_item *known(const bot_rig *rig, const bot_item *item)
{
    return bot_view_item(rig->me->view, item->id);
}

/// By another player, in the next step. The sound tells `name`.
static void take(bot_rig *rig, bot_item *item, const char *name)
{
    bot_sound sound = {BOT_SOUND_PICKUP, .position = item->position};
    bot_text_copy(sound.name, sizeof sound.name, name);
    bot_rig_add_sound(rig, &sound);
    item->available = false;
}

#define EXPECT_TIMING(item, exact, from, at)               \
    do {                                                   \
        ck_assert(!(item)->available);                     \
        ck_assert_int_eq((item)->is_timed, exact);         \
        ck_assert_int_eq((item)->back_from, FSM_MS(from)); \
        ck_assert_int_eq((item)->back_at, FSM_MS(at));     \
    } while (0)

FSM_TEST(an_item_that_it_takes_or_sees_taken_is_timed_until_it_is_due)
{
    bot_rig *rig = rig_with_reaction(0);
    bot_item *own = bot_rig_add_item(rig, BOT_ITEM_HEALTH, AT(-60));
    bot_item *seen = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(500));
    bot_rig_step(rig);
    own->available = seen->available = false;
    bot_rig_add_event(rig, &(bot_event){BOT_EVENT_PICKED_UP, own->id});
    bot_rig_run(rig, RESPAWN);
    EXPECT_TIMING(known(rig, own), true, 30100, 30100);
    EXPECT_TIMING(known(rig, seen), true, 30100, 30100);
    bot_rig_step(rig);
    ck_assert(known(rig, own)->available && !known(rig, own)->is_timed);
    bot_rig_destroy(rig);
}

FSM_TEST(an_empty_place_gives_a_guess_that_narrows_while_it_is_watched)
{
    bot_rig *rig = rig_with_reaction(0);
    bot_item *item = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(500));
    bot_rig_run(rig, FSM_SECONDS(1));
    rig->self.facing.yaw = 180;
    bot_rig_run(rig, FSM_SECONDS(9));
    item->available = false;
    rig->self.facing.yaw = 0;
    bot_rig_step(rig);
    EXPECT_TIMING(known(rig, item), false, 31000, 40050);
    bot_rig_run(rig, FSM_SECONDS(25));
    EXPECT_TIMING(known(rig, item), false, 35050, 40050);
    bot_rig_destroy(rig);
}

FSM_TEST(a_pickup_that_is_heard_is_timed_from_when_it_was_made)
{
    bot_rig *rig = rig_with_reaction(FSM_MS(300));
    bot_item *item = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(-500));
    take(rig, item, "");
    bot_rig_run(rig, FSM_MS(300));
    ck_assert(known(rig, item)->available);
    bot_rig_step(rig);
    EXPECT_TIMING(known(rig, item), true, 30050, 30050);
    bot_rig_destroy(rig);
}

FSM_TEST(a_pickup_that_could_be_either_of_two_is_a_guess_unless_the_sound_names_it)
{
    for (int is_named = 0; is_named < 2; is_named++) {
        bot_rig *rig = rig_with_reaction(0);
        bot_item *near = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(-500));
        bot_item *far = bot_rig_add_item(rig, BOT_ITEM_HEALTH, AT(-580));
        strcpy(far->name, "mega");
        take(rig, far, is_named ? "mega" : "");
        bot_rig_step(rig);
        EXPECT_TIMING(known(rig, is_named ? far : near), is_named, is_named ? 30050 : 50, 30050);
        ck_assert(known(rig, is_named ? near : far)->available);
        bot_rig_destroy(rig);
    }
}

FSM_TEST(a_pickup_beside_a_known_dropped_item_is_no_more_than_a_guess)
{
    bot_rig *rig = rig_with_reaction(0);
    bot_item *item = bot_rig_add_item(rig, BOT_ITEM_WEAPON, AT(500));
    bot_item *dropped = bot_rig_add_item(rig, BOT_ITEM_WEAPON, AT(580));
    dropped->respawn = 0;
    bot_rig_step(rig);
    rig->self.facing.yaw = 180;
    take(rig, dropped, "item");
    bot_rig_step(rig);
    ck_assert(!known(rig, item)->is_timed);
    bot_rig_destroy(rig);
}

FSM_TEST(a_weapon_that_is_heard_taken_soon_after_a_death_is_no_more_than_a_guess)
{
    for (int seconds = 20; seconds <= 40; seconds += 20) {
        bot_rig *rig = rig_with_reaction(0);
        bot_item *item = bot_rig_add_item(rig, BOT_ITEM_WEAPON, AT(-500));
        bot_rig_add_event(rig, &(bot_event){BOT_EVENT_OTHER_DIED});
        bot_rig_run(rig, FSM_SECONDS(seconds));
        take(rig, item, "item");
        bot_rig_step(rig);
        ck_assert(!known(rig, item)->available);
        ck_assert_int_eq(known(rig, item)->is_timed, seconds == 40);
        bot_rig_destroy(rig);
    }
}

FSM_TEST(an_item_that_is_heard_to_come_back_is_there)
{
    bot_rig *rig = rig_with_reaction(0);
    bot_item *item = bot_rig_add_item(rig, BOT_ITEM_ARMOUR, AT(-500));
    bot_rig_run(rig, RESPAWN);
    item->available = false;
    rig->self.facing.yaw = 180;
    bot_rig_step(rig);
    rig->self.facing.yaw = 0;
    bot_rig_run(rig, FSM_SECONDS(5));
    ck_assert(!known(rig, item)->available);
    bot_rig_add_sound(rig, &(bot_sound){BOT_SOUND_ITEM_BACK, .position = item->position});
    bot_rig_step(rig);
    ck_assert(known(rig, item)->available && known(rig, item)->there_at == rig->me->view->time);
    bot_rig_destroy(rig);
}

enum {
    ITEMS = 8
};

struct tally {
    int exact, guessed, wrong;
};

static void play_at_random(uint64_t seed, struct tally *tally)
{
    struct rng rng = {seed};
    bot_rig *rig = rig_with_reaction(FSM_MS(seed % 2 * 300));
    bot_item *items[ITEMS];
    fsm_time back_at[ITEMS] = {0};
    for (int i = 0; i < ITEMS; i++) {
        items[i] = bot_rig_add_item(rig, BOT_ITEM_ARMOUR,
                                    AT(2400 * rng_fraction(&rng) - 1200, 800 * rng_fraction(&rng)));
        items[i]->respawn = FSM_SECONDS(4);
    }
    for (fsm_time now = BOT_RIG_TICK; now < FSM_SECONDS(60); now += BOT_RIG_TICK) {
        for (int i = 0; i < ITEMS; i++) {
            if (now == back_at[i]) {
                items[i]->available = true;
                bot_rig_add_sound(
                    rig, &(bot_sound){BOT_SOUND_ITEM_BACK, .position = items[i]->position});
            } else if (items[i]->available && !rng_below(&rng, 60)) {
                take(rig, items[i], seed % 4 < 2 ? "" : "item");
                back_at[i] = now + items[i]->respawn;
            }
        }
        rig->self.facing.yaw += rng_below(&rng, 8) ? 0 : 100;
        bot_rig_step(rig);
        for (int i = 0; i < ITEMS; i++) {
            const bot_item *item = known(rig, items[i]);
            if (!item->available) {
                *(item->is_timed ? &tally->exact : &tally->guessed) += 1;
                tally->wrong += item->is_timed
                                    ? item->back_at != back_at[i]
                                    : item->back_from > (back_at[i] > now ? back_at[i] : now);
            }
        }
    }
    bot_rig_destroy(rig);
}

FSM_TEST(what_it_calls_exact_is_so_and_no_item_is_back_before_its_earliest_time)
{
    struct tally tally = {0};
    for (uint64_t seed = 0; seed < 12; seed++) {
        play_at_random(seed, &tally);
    }
    ck_assert_int_eq(tally.wrong, 0);
    ck_assert(tally.exact > 10000 && tally.guessed > 10000);
}
