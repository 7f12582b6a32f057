/// The test kit for connectors: what each of them must do, as tests to run on your own.
/// For Check; link libbotwright-check.
///
///     static const bot_contract mine = {.join = join_my_game};
///     BOT_CONTRACT_TESTS(my_game, &mine)
#ifndef BOTWRIGHT_BOT_CONTRACT_H
#define BOTWRIGHT_BOT_CONTRACT_H

#include <botwright/bot/connector.h>
#include <botwright/fsm/check.h>

typedef struct bot_contract {
    /// Joins a game in which nothing harms the bot or its units. The connector is closed before
    /// this is called again.
    bot_status (*join)(void *user, bot_connector *connector, bot_error *error);
    void *user;
} bot_contract;

/// Under each clause, every observation must also be sound and must outlast the act() that answers
/// it: docs/connectors.md has the list. New clauses are added at the end.
typedef enum bot_clause {
    BOT_CLAUSE_SENSING,  ///< Time passes, and the bot gets a body or has units.
    BOT_CLAUSE_LEVEL,    ///< The level's graph, items and geometry hold together.
    BOT_CLAUSE_LEAVING,  ///< It can be closed before the first tick, within one, and after one.
    BOT_CLAUSE_TURNING,  ///< The body faces as it is told. Without a body there is nothing to show.
    BOT_CLAUSE_WALKING,  ///< The body walks as it is told and follows a route; or a unit walks.
    BOT_CLAUSE_NONSENSE, ///< Senseless numbers and hostile text in a command do no harm.
} bot_clause;

/// Fails with BOT_ERROR_PROTOCOL if the clause is broken, and otherwise as the connector does.
BOT_API bot_status bot_contract_check(const bot_contract *contract, bot_clause clause,
                                      bot_error *error);

/// Defines a test of one clause.
#define BOT_CONTRACT_TEST(name, contract, clause)                     \
    FSM_TEST_WITHIN(name, 120)                                        \
    {                                                                 \
        bot_error error;                                              \
        if (bot_contract_check(contract, clause, &error) != BOT_OK) { \
            ck_abort_msg("%s", error.message);                        \
        }                                                             \
    }

/// Defines the tests that a recorded game can pass, which neither obeys nor has walls.
#define BOT_CONTRACT_SENSING_TESTS(name, contract)                            \
    BOT_CONTRACT_TEST(name##_tells_of_the_game, contract, BOT_CLAUSE_SENSING) \
    BOT_CONTRACT_TEST(name##_can_be_left_at_any_point, contract, BOT_CLAUSE_LEAVING)

/// Defines the tests of all clauses.
#define BOT_CONTRACT_TESTS(name, contract)                                  \
    BOT_CONTRACT_SENSING_TESTS(name, contract)                              \
    BOT_CONTRACT_TEST(name##_has_a_sound_level, contract, BOT_CLAUSE_LEVEL) \
    BOT_CONTRACT_TEST(name##_turns_as_told, contract, BOT_CLAUSE_TURNING)   \
    BOT_CONTRACT_TEST(name##_walks_as_told, contract, BOT_CLAUSE_WALKING)   \
    BOT_CONTRACT_TEST(name##_shrugs_off_nonsense, contract, BOT_CLAUSE_NONSENSE)

#endif
