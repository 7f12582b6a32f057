/// The bot test kit: one state, one condition or a whole bot in a made-up world, with a fake clock
/// and no server. For Check; link libbotwright-check. Whatever goes wrong in here fails the test.
///
/// The world is an endless floor. The bot starts at the origin, alive and facing +x, with 100
/// health and one weapon. Its senses are the real ones, so it does not see what is behind it or
/// behind a wall. Its body turns, runs, walks and crouches as ordered, and bumps into walls. Its
/// powerups run out, and a holdable item goes when used. Nothing else happens unless the test does
/// it.
///
/// A bot with units gets a strategy game instead, on ground from -500 to 500 each way, with the
/// real fog of war. Its units walk as ordered, and do nothing else.
#ifndef BOTWRIGHT_BOT_RIG_H
#define BOTWRIGHT_BOT_RIG_H

#include <botwright/bot.h>
#include <botwright/bot/client.h>
#include <botwright/fsm/check.h>

/// The game time of one step.
#define BOT_RIG_TICK FSM_MS(50)

/// The most that a rig holds of players, of items, of projectiles, of units, of walls, lava and
/// pits together, and in a step of events and of sounds.
#define BOT_RIG_CAPACITY 64

typedef struct bot_rig {
    bot_self self;     ///< Change it at will between steps; `eye` follows `position`.
    bool pinned;       ///< The body cannot move, as if caught on something.
    bot_agent *me;     ///< With the view as of the last step, and the bot's context.
    bot_orders orders; ///< Those in force after the last step.
    const bot_unit_command *commands; ///< What the game was told about units in the last step.
    size_t command_count;
    const bot_event *messages; ///< What the bot told its team in the last step.
    size_t message_count;
    bot_command command; ///< What the body was told in the last step.

    /// Its rules may be changed between steps: `mode`, `run_speed`, `shot_lag`, the `weapons`,
    /// `hearing_range`, which starts at 1,330, and `gravity`, which starts at zero. With gravity
    /// the floor is solid, 24 below the origin; the body itself never falls.
    bot_level *level;
    unsigned features;  ///< The game's bot_feature bits: at first all that its kind can have.
    int team_scores[3]; ///< By bot_team.
} bot_rig;

typedef struct bot_rig_options {
    const bot_def *bot;         ///< For its context and parameters. May be NULL with a `state`.
    const fsm_behaviour *state; ///< To run alone. NULL runs the bot's whole machine.
    const void *data;           ///< That state's starting data.
    bot_client_options client;  ///< Seed, settings, limits and log.
    bool of_unit; ///< `state` is for the first own unit to run, with no `sense` and no commander.
    /// A bare floor is one node. With this, or with any wall, lava or pit, it is cut into cells of
    /// at most 128 within 1,088 of the origin, whose links can be closed and given costs.
    bool has_links;
} bot_rig_options;

/// Rigs up one state of a bot, or with a NULL `state` the whole bot.
BOT_API bot_rig *bot_rig_create(const bot_def *bot, const fsm_behaviour *state);

/// Rigs up one state of a bot's units. The first own unit that is added runs it.
BOT_API bot_rig *bot_rig_create_unit(const bot_def *bot, const fsm_behaviour *state);

BOT_API bot_rig *bot_rig_create_with(const bot_rig_options *options);
BOT_API void bot_rig_destroy(bot_rig *rig);

/// These return a record that the test may change between steps, and that lasts as long as the
/// rig. The bot learns of a change when it sees it. The fields marked "memory" are not the world's
/// and count for nothing here, but for an item's `available`: whether it lies there.
BOT_API bot_player *bot_rig_add_player(bot_rig *rig, const char *name, bot_vec position);
BOT_API bot_item *bot_rig_add_item(bot_rig *rig, bot_item_kind kind, bot_vec position);
BOT_API bot_projectile *bot_rig_add_projectile(bot_rig *rig, bot_vec position, bot_vec velocity);
BOT_API bot_flag *bot_rig_add_flag(bot_rig *rig, bot_team team, bot_vec base);

/// Adds a weapon to the game, gives it to the bot, and returns its number. The first, number 1, is
/// a gun that does 10 damage ten times a second.
BOT_API int bot_rig_add_weapon(bot_rig *rig, const bot_weapon *weapon, int ammo);

/// An archer with 100 health that walks 10 a second, shoots 60 and sees 80.
BOT_API bot_unit *bot_rig_add_unit(bot_rig *rig, bot_side side, bot_vec position);

/// A player leaves, an item is taken, a projectile is spent, or a unit is gone.
BOT_API void bot_rig_remove(bot_rig *rig, bot_id id);

/// On the scoreboard. The bot's own is `self.score`.
BOT_API void bot_rig_set_score(bot_rig *rig, const bot_player *player, int score);

/// A box that stops sight and the body. Routes go around it, and keep 15 clear. Adding a wall, lava
/// or a pit makes new links in the next step, which have no costs and are open.
BOT_API void bot_rig_add_wall(bot_rig *rig, bot_vec min, bot_vec max);

/// Patches of the floor, between two corners, that routes and bot_can_walk() keep off. A pit is a
/// hole in it. A body that is driven there comes to no harm.
BOT_API void bot_rig_add_lava(bot_rig *rig, bot_vec min, bot_vec max);
BOT_API void bot_rig_add_pit(bot_rig *rig, bot_vec min, bot_vec max);

/// Is made in the next step. Give its true position: the bot hears it with its real ears.
BOT_API void bot_rig_add_sound(bot_rig *rig, const bot_sound *sound);

/// Happens in the next step.
BOT_API void bot_rig_add_event(bot_rig *rig, const bot_event *event);

/// Comes from a team-mate in the next step. `sender` may be NULL.
BOT_API void bot_rig_add_message(bot_rig *rig, const bot_player *sender,
                                 const bot_message *message);

/// The last message on a topic that the bot sent in the last step, or NULL.
BOT_API const bot_event *bot_rig_sent(const bot_rig *rig, const char *topic);

/// One tick: the bot senses, its state or machine steps, and its body obeys.
BOT_API void bot_rig_step(bot_rig *rig);

/// Steps until `duration` has passed.
BOT_API void bot_rig_run(bot_rig *rig, fsm_time duration);

/// Lets the bot sense the world as it is now, and asks the condition as if for a transition
/// out of the first active state. Nothing steps.
BOT_API bool bot_rig_holds(bot_rig *rig, const fsm_condition *condition);

/// Lets the bot sense the world as it is now, and gives the agent of one of its units: to call a
/// sense with, or to ask for its order. Nothing steps.
BOT_API bot_unit_agent *bot_rig_unit(bot_rig *rig, const bot_unit *unit);

/// As bot_rig_holds() and bot_rig_states(), for a unit.
BOT_API bool bot_rig_unit_holds(bot_rig *rig, const bot_unit *unit, const fsm_condition *condition);
BOT_API const char *bot_rig_unit_states(bot_rig *rig, const bot_unit *unit);

/// From the next step on, a transition wants to interrupt the lone state.
BOT_API void bot_rig_interrupt(bot_rig *rig);

/// Of the lone state. Its outcome is FSM_CONTINUE until `run` has answered otherwise.
BOT_API fsm_phase bot_rig_phase(const bot_rig *rig);
BOT_API fsm_outcome bot_rig_outcome(const bot_rig *rig);
BOT_API void *bot_rig_data(bot_rig *rig);

/// The hooks called since this was last asked: "collect.init collect.run". This and the next last
/// until they are asked again.
BOT_API const char *bot_rig_hooks(bot_rig *rig);

/// The active states: "fight dodge".
BOT_API const char *bot_rig_states(bot_rig *rig);

/// Assert that the orders in force go to, or face, a bot_vec.
#define bot_assert_going_to(rig, ...)                                                             \
    bot_rig_assert_point("go to", (rig)->orders.going, (rig)->orders.goal, __VA_ARGS__, __FILE__, \
                         __LINE__)
#define bot_assert_facing(rig, ...)                                                                \
    bot_rig_assert_point("face", (rig)->orders.facing, (rig)->orders.focus, __VA_ARGS__, __FILE__, \
                         __LINE__)

BOT_API void bot_rig_assert_point(const char *order, bool given, bot_vec actual, bot_vec expected,
                                  const char *file, int line);

#endif
