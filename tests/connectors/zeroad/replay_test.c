// A squad's recording of what the real game said, played again.
#include "lab/play/loader.h"
#include "tests/connectors/zeroad/mock.h"
#include "tests/support/replay.h"
#include "tests/support/scratch.h"

#include <botwright/bot/client.h>
#include <botwright/fsm/formats.h>

static fsm_machine *read_machine(const char *path, const fsm_bindings *bindings)
{
    fsm_machine *machine = NULL;
    fsm_error error;
    ck_assert_msg(!*path ||
                      !fsm_machine_read(path, &(fsm_load_options){bindings}, &machine, &error),
                  "%s", error.message);
    return machine;
}

static void let_decide(bot_client *client, const struct general *us)
{
    ck_assert(!bot_client_observe(client, &us->seen, NULL));
    if (!us->seen.over) {
        bot_client_decide(client);
    }
}

/// A tape takes only the orders that are on it, so the squad looks on while those are given.
static void watch_the_fight(bot_client *client)
{
    struct mock *mock = mock_start("fight", (struct fault){0});
    struct general us = general_join(mock_url(mock, "cavalry"), (bot_join_options){0});
    bot_unit_command attack = {general_find(&us, BOT_SIDE_OWN, "", 0), BOT_TASK_ATTACK,
                               .target = general_find(&us, BOT_SIDE_ENEMY, "spearman", 1)};
    let_decide(client, &us);
    for (size_t turn = 0; !us.seen.over; turn++) {
        general_turn(&us, &attack, turn % 2 == 0);
        let_decide(client, &us);
    }
    bot_client_destroy(client);
    general_leave(&us);
    mock_stop(mock);
}

FSM_TEST(a_recorded_squad_decides_the_same_in_a_replay)
{
    struct loaded_bot squad;
    ck_assert(!loader_open(BUILD_DIR, "squad", &squad, NULL));
    const char *path = scratch_path("fight.rec");
    bot_client_options options = {
        .machine = read_machine(squad.machine_files[OF_BOT], &squad.def->bindings),
        .unit_machine = read_machine(squad.machine_files[OF_UNITS], &squad.def->units->bindings),
    };
    bot_client *client;
    ck_assert(!bot_recorder_open(&(bot_recorder_options){path}, &options.recorder, NULL));
    ck_assert(!bot_client_create(squad.def, &options, &client, NULL));
    watch_the_fight(client);
    ck_assert(!bot_recorder_close(options.recorder, NULL));
    fsm_machine_release(options.machine);
    fsm_machine_release(options.unit_machine);
    loader_close(&squad);

    const char *text = transcript_of(path).text;
    ASSERT_CONTAINS(text, "\"of\":\"units\"");
    ASSERT_CONTAINS(text, "\"minds\":{\"5\":{\"states\":[[");
    ASSERT_CONTAINS(text, "\"unit_commands\":[{\"unit\":[5,");
    ASSERT_CONTAINS(text, "\"kind\":\"unit_promoted\"");
    expect_same_replay(path, "squad");
}
