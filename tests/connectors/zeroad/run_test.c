// botwright run in a strategy game, with a tape or a script in the game's place.
#include "tests/connectors/zeroad/mock.h"
#include "tests/support/outage.h"
#include "tests/support/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

/// Its first unit gives the orders on the tape "fight", with a senseless one between them.
static const char rider[] =
    "#include <botwright/bot.h>\n"
    "static fsm_outcome charge(const fsm_tick *t, void *d) {\n"
    "    bot_unit_agent *me = t->context;\n"
    "    if (me->commander->view->time == FSM_MS(200))\n"
    "        bot_unit_construct(me, \"hous\", me->unit->position);\n"
    "    else\n"
    "        bot_unit_attack(me, (bot_id){9});\n"
    "    return FSM_CONTINUE;\n"
    "}\n"
    "static const fsm_behaviour charging = {\"charge\", .run = charge};\n"
    "static const fsm_state_binding states[] = {{\"charge\", .behaviour = &charging}, {0}};\n"
    "static bool is_first(const bot_unit *unit) { return unit->id.index == 5; }\n"
    "static const bot_unit_def units = {\n"
    "    .machine_file = \"rider.def\", .bindings.states = states, .commands = is_first};\n"
    "static const bot_def rider = {\"rider\", .units = &units};\n"
    "BOT_EXPORT(rider);\n";

/// Gives no orders, and logs the time.
static const char idler[] =
    "#include <botwright/bot.h>\n"
    "static void sense(bot_agent *me) {\n"
    "    bot_log(me, BOT_LOG_INFO, \"turn %d\", (int)(me->view->time / FSM_MS(200)));\n"
    "}\n"
    "static const bot_unit_def units = {.machine_file = \"idler.def\"};\n"
    "static const bot_def idler = {\"idler\", .sense = sense, .units = &units};\n"
    "BOT_EXPORT(idler);\n";

static struct process start_idler(struct mock *mock, const char *option, const char *value)
{
    scratch_write("idler.def", "{FSM \"idler\" {Start \"stand\"} {State \"stand\"}}");
    return process_start(ARGS(BOTWRIGHT, "run", scratch_write("idler.c", idler), "--server",
                              mock_url(mock, "archers"), "--team=blue", "--seed=7", "--json",
                              option, value),
                         NULL);
}

/// `state` is the first of the units' machine, or NULL if no unit ran it.
static void expect_summary(const struct process *run, const char *result, int kills, int losses,
                           const char *state)
{
    ck_assert_msg(run->status == 0, "%s", run->err);
    json_t *summary = json_loads(run->out, 0, NULL), *states;
    const char *its_result;
    int its_kills, its_losses;
    ck_assert_msg(!json_unpack(summary, "{ss si si so}", "result", &its_result, "kills", &its_kills,
                               "losses", &its_losses, "unit_states", &states),
                  "%s", run->out);
    ck_assert_str_eq(its_result, result);
    ck_assert_int_eq(its_kills, kills);
    ck_assert_int_eq(its_losses, losses);
    ck_assert_pstr_eq(json_string_value(json_object_get(json_array_get(states, 0), "name")), state);
    json_decref(summary);
}

static struct process run_rider(struct fault fault)
{
    struct mock *mock = mock_start("fight", fault);
    scratch_write("rider.def", "{FSM \"rider\" {Start \"charge\"} {State \"charge\"}}");
    struct process run = process_run(ARGS(BOTWRIGHT, "run", scratch_write("rider.c", rider),
                                          "--server", mock_url(mock, "cavalry"), "--json"),
                                     NULL);
    ck_assert_msg(run.status == 0, "%s", run.err);
    mock_stop(mock);
    return run;
}

FSM_TEST(units_run_their_gem_file_to_a_victory_and_a_dropped_order_is_logged)
{
    struct process run = run_rider((struct fault){0});
    expect_summary(&run, "won", 4, 0, "charge");
    ASSERT_CONTAINS(run.err, "dropped an order to unit 5: cannot construct \"hous\"");
}

FSM_TEST(an_own_unit_that_is_gone_counts_as_a_loss)
{
    // In the last turn, entity 6 is filed under a key that the real 7 then takes over.
    struct process run = run_rider((struct fault){MISHAP_EDIT, "/step", 4, "\"6\":{", "\"7\":{"});
    expect_summary(&run, "won", 4, 1, "charge");
}

FSM_TEST(a_unit_machine_that_is_named_replaces_the_bots_own)
{
    struct mock *mock = mock_start("defeat", (struct fault){0});
    const char *other = scratch_write("other.def", "{FSM \"o\" {Start \"lie\"} {State \"lie\"}}");
    struct process run = start_idler(mock, "--unit-machine", other);
    process_finish(&run, 0);
    expect_summary(&run, "lost", 0, 0, "lie");
    mock_stop(mock);
}

FSM_TEST(a_slow_speed_holds_the_next_turn_back)
{
    // An edit that changes nothing, so that the mock allows no request after the second step.
    struct mock *mock = mock_start("defeat", (struct fault){MISHAP_EDIT, "/step", 1, "OK", "OK"});
    struct process run = start_idler(mock, "--speed", "0.01");
    process_await(&run, "turn 1");
    process_finish(&run, SIGINT);
    expect_summary(&run, "unfinished", 0, 0, "stand");
    mock_stop(mock);
}

static struct victim meet(struct mock *mock, const char *timeout, const char *reconnect)
{
    scratch_write("idler.def", "{FSM \"idler\" {Start \"stand\"} {State \"stand\"}}");
    return victim_start(scratch_write("idler.c", idler), mock_url(mock, "archers"),
                        ARGS("--team=blue", "--seed=7", timeout, reconnect));
}

FSM_TEST(a_game_that_dies_leaves_a_recording_that_says_so)
{
    struct mock *mock = mock_start("defeat", (struct fault){MISHAP_DEATH, "/step", 1});
    struct victim victim = meet(mock, "--timeout=1000", NULL);
    victim_expect_failure(&victim, "the server went away");
    mock_stop(mock);
}

FSM_TEST(a_short_pause_does_no_harm)
{
    struct mock *mock = mock_start("defeat", (struct fault){MISHAP_PAUSE, "/step", 1});
    struct victim victim = meet(mock, "--timeout=1000", "--reconnect=1000");
    process_finish(&victim.process, 0);
    ASSERT_CONTAINS(victim.process.out, "lost");
    ck_assert_ptr_null(strstr(victim.process.err, "again"));
    mock_stop(mock);
}

FSM_TEST(a_game_that_is_joined_again_has_its_scenario_laid_out_anew)
{
    struct mock *mock =
        mock_start("defeat", (struct fault){MISHAP_DEATH, "/step", 1, .restarts = true});
    struct victim victim = meet(mock, "--timeout=1000", "--reconnect=1000");
    process_finish(&victim.process, 0);
    ASSERT_CONTAINS(victim.process.err, "joined again");
    ASSERT_CONTAINS(victim.process.out, "lost");
    victim_expect_two_rounds(&victim);
    mock_stop(mock);
}

FSM_TEST(ctrl_c_while_the_game_starts_is_reported)
{
    const char *game = scratch_write("game", "#!/bin/sh\necho loading\nexec sleep 600\n");
    ck_assert(chmod(game, 0755) == 0 && chmod(scratch_path("."), 0755) == 0);
    setenv(ZA_PROGRAM_VARIABLE, game, 1);
    setenv("TMPDIR", scratch_path("."), 1);
    const char *log = scratch_write("log", "");
    struct process run = process_start(
        ARGS(BOTWRIGHT, "run", "squad", "--server=zeroad:", "--json", "--server-log", log), NULL);
    while (!strstr(scratch_read(log, NULL), "loading")) {
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    process_finish(&run, SIGINT);
    ASSERT_CONTAINS(run.err, "Cancelled before the game at zeroad: began");
    expect_summary(&run, "unfinished", 0, 0, NULL);
}
