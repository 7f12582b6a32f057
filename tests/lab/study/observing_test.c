// Recording, tracing, inspecting and replaying a game change nothing in it.
#include "base/random.h"
#include "tests/support/replay.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>

#define STATES 4
#define BOTS 6

#define SUCCEED(...) run_to_status(0, ARGS(BOTWRIGHT, __VA_ARGS__))

// Every piece of C that a bot can have draws: hooks, callbacks, `sense`, conditions and their
// words.
static const char preamble[] =
    "#include <botwright/bot.h>\n#include <stdio.h>\n"
    "static float draw(const fsm_tick *t) { return bot_random(t->context, 0, 1); }\n"
    "static bool toss(const fsm_tick *t, const void *u) { return draw(t) < 0.1; }\n"
    "static bool dither(const fsm_tick *t, const void *u) {\n"
    "    while (draw(t) < 0.5) {} return draw(t) < 0.8; }\n"
    "static bool is_far(const fsm_tick *t, const void *u) { bot_agent *me = t->context;\n"
    "    const bot_item *item = &me->view->items[(size_t)bot_random(me, 0, "
    "me->view->item_count)];\n"
    "    return bot_travel_seconds(me, item->position) > 3; }\n"
    "static void tell(const fsm_tick *t, const void *u, char *s, size_t n) {\n"
    "    snprintf(s, n, \"%f\", draw(t)); }\n"
    "static const fsm_condition c0 = {\"toss\", toss, .explain = tell}, c1 = {\"dither\", "
    "dither},\n"
    "    c2 = {\"far\", is_far};\n"
    "static void fidget(const fsm_tick *t, void *d) { draw(t); }\n"
    "static fsm_outcome stray(const fsm_tick *t, void *d) {\n"
    "    bot_go_to(t->context, (bot_vec){draw(t) * 999, draw(t) * 999});\n"
    "    return draw(t) < 0.05 ? FSM_DONE : FSM_CONTINUE; }\n"
    "static const fsm_behaviour strays = {\"stray\", 0, fidget, .run = stray, .cleanup = fidget};\n"
    "static void sense(bot_agent *me) { bot_random(me, 0, 1); }\n"
    "static void build(fsm_builder *b, const void *context) {\n";

static const char *random_guard(struct rng *rng, int depth)
{
    switch (rng_below(rng, depth ? 7 : 4)) {
    case 3:
        return "{.test = &bot_sees_enemy}";
    case 4:
    case 5:
        return text_format("{.%s = FSM_GUARDS(%s, %s)}", rng_below(rng, 3) ? "all" : "any",
                           random_guard(rng, depth - 1), random_guard(rng, depth - 1));
    case 6:
        return "{.test = &c1, .held_for = FSM_MS(150)}";
    default:
        return text_format("{.test = &c%d}", rng_below(rng, 3));
    }
}

static const char *build_random_bot(uint64_t seed)
{
    static const char *const behaviours[] = {"strays", "bot_collect_state", "bot_attack_state"};
    struct rng rng = {seed};
    const char *source = preamble;
    for (int state = 0; state < STATES; state++) {
        source =
            text_format("%sfsm_builder_add_state(b, &(fsm_state_def){\"s%d\", .behaviour = &%s,"
                        " .callbacks = {fidget, fidget, fidget}});\n",
                        source, state, behaviours[state % 3]);
        for (int step = 1; step < STATES; step++) {
            source = text_format("%sfsm_builder_add_transition(b, &(fsm_transition_def){\"s%d\", "
                                 "\"s%d\", .when = %s});\n",
                                 source, state, (state + step) % STATES, random_guard(&rng, 2));
        }
    }
    source = text_format("%sfsm_builder_set_initial(b, \"s0\"); }\n"
                         "static const bot_def bot = {\"lucky\", .build = build, .sense = sense};\n"
                         "BOT_EXPORT(bot);\n",
                         source);
    run_to_status(0, ARGS("cc", "-shared", "-fPIC", "-I", (BUILD_DIR "/include"),
                          scratch_write("bot.c", source), "-o", scratch_path("bot.so")));
    return scratch_path("bot.so");
}

/// From "seconds" on, which leaves out the game's name.
static const char *summary(struct process run)
{
    ASSERT_CONTAINS(run.out, "\"transitions\"");
    return strstr(run.out, "\"seconds\"");
}

static void expect_one_game(const char *bot)
{
#define PLAY(...)                                                                          \
    summary(SUCCEED("run", bot, "--opponents=fight", "--seconds=20", "--seed=5", "--json", \
                    __VA_ARGS__))
    const char *recording = scratch_path("game.rec"), *plain = PLAY("-q");
    ck_assert(!strstr(plain, "\"transitions\": 0"));
    ck_assert_str_eq(plain, PLAY("--record", recording));
    ck_assert_str_eq(plain, PLAY("--trace"));
    ck_assert_str_eq(plain, PLAY("--inspect", "--speed=100000"));
    ck_assert_str_eq(plain,
                     summary(SUCCEED("run", bot, "--server", replay_url(recording), "--json")));
    SUCCEED("diff", recording, bot);
}

FSM_TEST_WITHIN(bots_that_draw_anywhere_play_one_game_however_they_are_observed, 60)
{
    for (uint64_t seed = 1; seed <= BOTS; seed++) {
        expect_one_game(build_random_bot(seed));
    }
}

FSM_TEST(a_chart_that_draws_and_reads_the_date_does_too_and_follows_the_seed)
{
    const char *bot = text_format(
        "guard:machine=%s",
        scratch_write("lucky.scxml",
                      "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'>"
                      "<state id='a'><onentry><send event='t' delay='70ms'/></onentry>"
                      "<transition event='t' cond='Math.random() &lt; Date.now() % 1000 / 1000'"
                      " target='b'/><transition event='t' target='a'/></state>"
                      "<state id='b'><transition target='a'/></state></scxml>"));
    expect_one_game(bot);
    ck_assert_str_ne(
        strstr(SUCCEED("run", bot, "--seconds=20", "--json", "--seed=1").out, "\"states\""),
        strstr(SUCCEED("run", bot, "--seconds=20", "--json", "--seed=2").out, "\"states\""));
}

static const char *write_machine(const char *seconds)
{
    return scratch_write("live.fsm",
                         text_format("return { initialState = 'Round', states = {"
                                     "{ name = 'Round', behaviour = 'patrol', transitions = {"
                                     "  { to = 'Spin', minimumTimeInState = %s },"
                                     "  { to = 'Never', minimumTimeInState = 0.2 } } },"
                                     "{ name = 'Spin', behaviour = 'look around', transitions = {"
                                     "  { to = 'Round', minimumTimeInState = 1 } } },"
                                     "{ name = 'Never' } } }",
                                     seconds));
}

FSM_TEST(a_recording_keeps_what_was_switched_off_its_machine_and_its_reloads)
{
    const char *recording = scratch_path("game.rec"), *machine = write_machine("1");
    struct process run = process_start(ARGS(BOTWRIGHT, "run", "guard", "--machine", machine,
                                            "--off=Never", "--speed=20", "--record", recording),
                                       NULL);
    process_await(&run, "Spin -> Round");
    write_machine("0.35");
    process_await(&run, "0.35 s in state");
    process_finish(&run, SIGINT);

    SUCCEED("diff", recording, "guard", "--machine", machine);
    remove(machine);
    SUCCEED("diff", recording, "guard");
    expect_same_replay(recording, "guard");
    ASSERT_CONTAINS(run_to_status(1, ARGS(BOTWRIGHT, "diff", recording, "guard", "--off=none")).out,
                    "Round -> Never");
    ASSERT_CONTAINS(run_to_status(1, ARGS(BOTWRIGHT, "diff", recording, "guard", "--machine",
                                          write_machine("3")))
                        .out,
                    "First difference at 1 s");
    ASSERT_CONTAINS(SUCCEED("extract", recording, "--at=1").out, "{\"Never\", NULL}");
}

FSM_TEST(the_sample_of_version_2_still_brings_its_machine_and_what_was_off)
{
    const char *sample = "tests/samples/version-2.rec";
    ASSERT_CONTAINS(SUCCEED("run", "guard", "--server", replay_url(sample)).err, "Spin -> Round");
    ASSERT_CONTAINS(run_to_status(1, ARGS(BOTWRIGHT, "diff", sample, "guard", "--off=none")).out,
                    "Round -> Never");
}
