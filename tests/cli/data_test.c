// check, build, dump and step; and a bot whose machine file is edited while it plays.
#include "tests/support/corpus.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SAMPLE "tests/samples/version-1.fsm"
#define GUARD "examples/01-guard/guard.fsm"
#define COMMAND(...) process_run(ARGS(BOTWRIGHT, __VA_ARGS__), NULL)

static const char sentry[] =
    "return { initialState = 'Patrol',\n"
    "  parameters = { { name = 'health', type = 'float', default = 100 },\n"
    "    { name = 'sees', type = 'bool' }, { name = 'was hit', type = 'trigger' } },\n"
    "  anyState = { { to = 'Flee', conditions = { { 'health', '<', 20 } } } },\n"
    "  states = {\n"
    "    { name = 'Patrol', transitions = { { to = 'Chase', conditions = { { 'sees' } } },\n"
    "      { to = 'Chase', conditions = { { 'was hit' } } } } },\n"
    "    { name = 'Chase', transitions = {\n"
    "      { to = 'Patrol', conditions = { { 'sees', '==', false, forAtLeast = 3 } } } } },\n"
    "    { name = 'Flee' } } }\n";

static struct process console(const char *lines)
{
    return process_run(ARGS(BOTWRIGHT, "step", scratch_write("s.fsm", sentry), "--trace"), lines);
}

static int count(const char *text, const char *part)
{
    int found = 0;
    for (; (text = strstr(text, part)); text++) {
        found++;
    }
    return found;
}

FSM_TEST(nothing_takes_effect_until_step_and_only_states_prints)
{
    struct process run = console(
        "\xef\xbb\xbfstates\r\n\r\n# a comment\r\nset sees true\r\nstates\r\nstep\r\nstates");
    ck_assert_str_eq(run.out, "Patrol\nPatrol\nChase\n");
    ck_assert_int_eq(run.status, 0);
    ASSERT_CONTAINS(run.err, "Patrol -> Chase: sees == true\n");
}

FSM_TEST(a_guard_at_health_10_enters_flee_once)
{
    struct process run = console("set health 10\nset sees true\nstep 1\nstep 1\nstep 1\nstates\n");
    ck_assert_str_eq(run.out, "Flee\n");
    ck_assert_int_eq(count(run.err, "enter Flee"), 1);
}

FSM_TEST(an_unused_trigger_does_not_fire_later)
{
    ck_assert_str_eq(
        console(
            "trigger was hit\nstep\nstates\ntrigger \"was hit\"\nstep 3\nstates\nstep\nstates\n")
            .out,
        "Chase\nPatrol\nPatrol\n");
}

FSM_TEST(regaining_sight_starts_the_timer_over)
{
    ck_assert_str_eq(
        console("set sees 1\nstep\nset sees 0\nstep\nstep 2.9\nset sees true\nstep 0.05\n"
                "set sees false\nstep\nstep 2.9\nstates\nstep 0.1\nstates\n")
            .out,
        "Chase\nPatrol\n");
}

FSM_TEST(a_script_stops_at_its_first_mistake_and_names_the_line)
{
    const char *cases[][2] = {
        {"set helth 1", "unknown parameter \"helth\"; did you mean \"health\"?"},
        {"set health lots", "\"health\" is a float, and \"lots\" is not"},
        {"set sees 2", "is true or false"},
        {"set was hit true", "is a trigger"},
        {"trigger sees", "is no trigger"},
        {"set health", "write: set NAME VALUE"},
        {"step -1", "a step takes from 0"},
        {"step nan", "a step takes from 0"},
        {"finish Patrol done", "no active state with a behaviour"},
        {"dance", "unknown command \"dance\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char lines[100];
        snprintf(lines, sizeof lines, "states\n%s\nstates\n", cases[i][0]);
        struct process run = console(lines);
        ASSERT_CONTAINS(run.err, "<stdin>:2: error: ");
        ASSERT_CONTAINS(run.err, cases[i][1]);
        ck_assert(run.status == 1 && !strcmp(run.out, "Patrol\n"));
    }
}

FSM_TEST(the_console_stands_in_for_the_c_that_a_machine_names)
{
    struct process run =
        process_run(ARGS(BOTWRIGHT, "step", GUARD),
                    "set health 10\nstep\nstates\nset knowing of health true\nstep\nstates\n"
                    "finish Flee failed\nstep\nstep\nstates\n");
    ck_assert_str_eq(run.out, "Patrol\nFlee\nLookAround\n");
    ASSERT_CONTAINS(run.err, "No C is bound to condition \"knowing of health\"");
}

FSM_TEST(finish_skips_ahead_in_time_or_says_where_the_machine_stays)
{
    const char *path = scratch_write(
        "t.fsm", "return { initialState = 'a', states = {\n"
                 "{ name = 'a', transitions = { { to = 'z', minimumTimeInState = 1e6 } } },\n"
                 "{ name = 'z', kind = 'final' } } }");
    ck_assert_str_eq(COMMAND("step", path, "--finish").out, "z\n");
    struct process run = COMMAND("step", scratch_write("s.fsm", sentry), "--finish");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "it stays in Patrol");
}

static const char broken[] =
    "return { initialState = 'a',\nstates = {\n{ name = 'a', transitions = { { to = 'b' } } } } }";

FSM_TEST(check_prints_faults_in_either_style)
{
    const char *path = scratch_write("b.fsm", broken);
    struct process run = COMMAND("check", SAMPLE, path, "gone.fsm");
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "b.fsm:3: error: state \"a\" leads to unknown state \"b\"\ngone.fsm: "
                             "error: cannot read it");
    ASSERT_CONTAINS(COMMAND("check", "--msvc", path).out, "b.fsm(3) : error : state \"a\"");
    run = COMMAND("check", GUARD, "--bot", "guard");
    ck_assert(run.status == 0 && !*run.out);
    ASSERT_CONTAINS(COMMAND("check", SAMPLE, "--bot", "guard").out,
                    "no C is bound to the condition \"storm\"");
}

FSM_TEST(a_failed_build_leaves_the_earlier_output_untouched)
{
    const char *output = scratch_write("out.fsmbin", "earlier");
    const char *source = scratch_write("b.fsm", broken);
    ck_assert_int_eq(COMMAND("build", source, "-o", output, "--force").status, 1);
    ck_assert_str_eq(scratch_read(output, NULL), "earlier");
    const char *no_room = "trap '' XFSZ; ulimit -f 0; exec \"$0\" build \"$1\" -o \"$2\" --force";
    ck_assert_int_eq(process_run(ARGS("sh", "-c", no_room, BOTWRIGHT, SAMPLE, output), NULL).status,
                     1);
    ck_assert_str_eq(scratch_read(output, NULL), "earlier");
    ck_assert_int_eq(COMMAND("build", source, "-o", source).status, 2);
    ASSERT_CONTAINS(COMMAND("build", SAMPLE, "-o", scratch_path("no/where")).err, "cannot write");
}

static const char *assert_image_is_described_as_its_source(const char *source)
{
    const char *image = scratch_path("built.fsmbin");
    ck_assert_int_eq(COMMAND("build", source, "-o", image).status, 0);
    for (const char *const *style = ARGS("--json", "--dot", "--"); *style; style++) {
        struct process described = COMMAND("dump", *style, source);
        ck_assert(described.status == 0 &&
                  !strcmp(described.out, COMMAND("dump", *style, image).out));
    }
    return image;
}

FSM_TEST(an_image_is_described_as_its_source_is_and_its_bytes_never_vary)
{
    const char *image = assert_image_is_described_as_its_source(SAMPLE);
    ck_assert_int_eq(process_run(ARGS("cmp", image, SAMPLE "bin"), NULL).status, 0);
    ASSERT_CONTAINS(COMMAND("dump", image).out, "\n    -> resume: not (lit == true) for 3 s\n");
}

FSM_TEST(the_outside_sample_builds_small)
{
    const char *source = corpus_path("fsm/guard.fsm");
    if (!source) {
        return;
    }
    size_t size;
    const char *image = assert_image_is_described_as_its_source(source);
    scratch_read(image, &size);
    ck_assert_uint_lt(size, 1000);
    ASSERT_CONTAINS(COMMAND("dump", image).out, "4 states, 4 parameters, 6 transitions");
}

FSM_TEST(names_stay_text_in_json_and_in_a_graph)
{
    const char *path = scratch_write(
        "n.fsm", "local n = 'a\"];\\\\N &lt;' return { initialState = n, states = { { name = n } },"
                 "parameters = { { name = 'far', type = 'float', default = math.huge } } }");
    json_t *json = json_loads(COMMAND("dump", path, "--json").out, 0, NULL);
    const char *name;
    const char *initial;
    ck_assert_int_eq(json_unpack(json, "{s[{ss}!] s[!] s[{ss}] s[] s[] s[]}", "states", "name",
                                 &name, "transitions", "parameters", "default", &initial,
                                 "requests", "subsets", "tags"),
                     0);
    ck_assert_str_eq(name, "a\"];\\N &lt;");
    ck_assert_str_eq(initial, "inf");
    json_decref(json);
    ASSERT_CONTAINS(COMMAND("dump", path, "--dot").out, "label=\"a\\\"];\\\\N &amp;lt;\"");
}

FSM_TEST(the_guard_patrols_chases_attacks_and_flees_on_the_arena)
{
    struct process run = COMMAND("run", "guard", "--opponents=fight,wander", "--seconds=300");
    for (const char *const *line =
             ARGS("starts in Patrol", "-> Fight", "Chase -> Attack", "-> Flee", "killed Wanderer");
         *line; line++) {
        ASSERT_CONTAINS(run.err, *line);
    }
    ck_assert_ptr_null(strstr(run.err, "warning"));
}

static const char *write_machine(const char *states)
{
    char text[512];
    snprintf(text, sizeof text, "return { initialState = 'Round',\nstates = { %s } }", states);
    return scratch_write("live.fsm", text);
}

FSM_TEST(a_running_bot_takes_an_edit_and_keeps_its_machine_when_one_is_broken)
{
    const char *path = write_machine("{ name = 'Round', behaviour = 'patrol' }");
    struct process run =
        process_start(ARGS(BOTWRIGHT, "run", "guard", "--machine", path, "--speed=20"), NULL);
    process_await(&run, "starts in Round");
    write_machine("{ name = 'Round', behaviour = 'patorl' }");
    process_await(&run, "live.fsm is broken; the bot keeps its machine");
    ASSERT_CONTAINS(run.err,
                    "live.fsm:2: error: no C is bound to the behaviour \"patorl\"; did you mean");
    write_machine("{ name = 'Spin', behaviour = 'look around' },"
                  "{ name = 'Round', behaviour = 'patrol', transitions = { { to = 'Spin' } } }");
    process_await(&run, "Round -> Spin");
    process_finish(&run, SIGINT);
    ck_assert(run.status == 0 && count(run.err, "starts in") == 1 &&
              count(run.err, "reloaded") == 1);
    ASSERT_CONTAINS(run.out, "Round                       1 ");
}

static void write_part(const char *keys)
{
    scratch_write(
        "part.fsm",
        text_format("return { initialState = 'Step', states = {\n{ name = 'Step', %s } } }", keys));
}

FSM_TEST(a_running_bot_takes_an_edit_of_a_sub_machine_and_of_one_that_comes_later)
{
    write_part("behaviour = 'patrol'");
    const char *path = write_machine("{ name = 'Round', machine = 'part.fsm' }");
    struct process run =
        process_start(ARGS(BOTWRIGHT, "run", "guard", "--machine", path, "--speed=20"), NULL);
    process_await(&run, "starts in Round");
    write_part("machine = 'later.fsm'");
    process_await(&run, "part.fsm:2: error: cannot use \"later.fsm\"");
    scratch_write("later.fsm", "return { initialState = 'A', states = { { name = 'A', transitions "
                               "= { { to = 'B' } } }, { name = 'B' } } }");
    process_await(&run, "Round.Step.A -> Round.Step.B");
    process_finish(&run, SIGINT);
    ck_assert(run.status == 0 && count(run.err, "reloaded") == 1);
}

FSM_TEST(dump_shows_values_and_the_console_draws_from_its_seed)
{
    const char *path = "tests/samples/version-2-patrol.fsmbin";
    ASSERT_CONTAINS(COMMAND("dump", path).out, "Patrol, does walk, with cry=hi isQuiet=true "
                                               "laps=laps route[0].x=1 route[1].x=-2 speed=0.5\n");
    ASSERT_CONTAINS(COMMAND("dump", path, "--json").out, "\"route[1].x\": \"-2\"");
    const char *draws[3];
    for (int i = 0; i < 3; i++) {
        draws[i] =
            process_run(ARGS(BOTWRIGHT, "step", path, i ? "--seed=1" : "--seed=2"), "step\nwhy\n")
                .out;
    }
    ck_assert(strcmp(draws[0], draws[1]) != 0 && strcmp(draws[1], draws[2]) == 0);
}

FSM_TEST(a_bot_runs_a_chart_that_hears_game_events_and_names_its_behaviours)
{
    const char *chart = scratch_write(
        "bot.scxml",
        "<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:bot='urn:botwright' version='1.0'>"
        "<state id='Round' bot:behaviour='patrol'>"
        "  <transition event='picked_up' cond='_event.data.name == \"armour\"' target='Gloat'>"
        "    <log label='got' expr='_event.data.name'/></transition></state>"
        "<state id='Gloat' bot:behaviour='look around'>"
        "  <onentry><send event='enough' delay='2s'/></onentry>"
        "  <transition event='enough' target='Round'/></state></scxml>");
    struct process run = COMMAND("run", "guard", "--machine", chart, "--seconds=120");
    ASSERT_CONTAINS(run.err, "Round -> Gloat: on picked_up if _event.data.name == \"armour\"");
    ASSERT_CONTAINS(run.err, "got: armour");
    ASSERT_CONTAINS(run.err, "Gloat -> Round: on enough");
}

FSM_TEST(the_console_posts_events_with_their_data)
{
    const char *chart = scratch_write("c.scxml", "<scxml><state id='a'><transition event='hit' "
                                                 "cond='_event.data.n == 2' target='b'/></state>"
                                                 "<state id='b'/></scxml>");
    struct process run = process_run(
        ARGS(BOTWRIGHT, "step", chart),
        "event hit {\"n\": 1}\nstep\nevent hit {\"n\": 2}\nstates\nstep\nstates\nevent hit {\n");
    ck_assert_str_eq(run.out, "a\nb\n");
    ASSERT_CONTAINS(run.err, "<stdin>:7: error: the data of event \"hit\" is not JSON");
}

FSM_TEST(an_endless_loop_is_named_once_and_ends_the_attempt_to_finish)
{
    const char *chart =
        scratch_write("l.scxml", "<scxml><state id='a'><transition target='b'/></state>"
                                 "<state id='b'><transition target='a'/></state></scxml>");
    struct process run = COMMAND("step", chart, "--finish");
    ck_assert(run.status == 1 && count(run.err, "looping through a, b") == 1);
    ASSERT_CONTAINS(run.err, "the machine does not finish");
}

FSM_TEST(the_console_makes_requests_and_tells_routes_and_reasons)
{
    struct process run = process_run(
        ARGS(BOTWRIGHT, "step", "examples/03-soldier/soldier.def"),
        "route attack\nroute stow\nrequest state Attack\nrequest job dig\nstates\nstep\nwhy\n"
        "step\nstep\nstates\nsubset no_spade\nroute dig\nrequest switch dig\ncancel attack\n"
        "step\nwhy\nrequest job dgi\n");
    ck_assert_str_eq(run.out, "kneeling_down kneel aiming firing\n\nstand\n"
                              "digging is running\njob dig: arrived\n"
                              "state attack: outranked by dig\nfiring\nnone\n"
                              "firing is running\nswitch dig: barred by subset no_spade\n");
    ASSERT_CONTAINS(run.err, "<stdin>:17: error: unknown request \"dgi\"; did you mean \"dig\"?");
}

FSM_TEST(the_console_compiles_a_charts_c_scripts)
{
    struct process run = process_run(ARGS(BOTWRIGHT, "step", "examples/02-player/player.scxml"),
                                     "states\nevent speedUp\nevent damage\nevent damage\nevent "
                                     "damage\nstep\nstates\nevent damage\nstep\nstates\n");
    ck_assert_str_eq(run.out, "alive idle\nalive walk\ndead\n");
}

FSM_TEST(a_value_that_turns_out_nil_gets_a_warning_unless_a_helper_passes_it_on)
{
    const char *path =
        scratch_write("nil.fsm", "local T = { wait = 2 }\nlocal function go(o) return { to = 'a', "
                                 "priority = o.priority } end\n"
                                 "local function forgetful() end\nreturn { initialState = 'a', "
                                 "states = { { name = 'a', transitions = {\n"
                                 "{ to = 'a', minimumTimeInState = T.wiat, kind = T.kind or nil "
                                 "},\ngo({}),\nforgetful() } } } }");
    struct process run = COMMAND("check", path);
    ASSERT_CONTAINS(run.out, "nil.fsm:5: warning: the value of minimumTimeInState is nil");
    ASSERT_CONTAINS(run.out, "nil.fsm:7: warning: an item of this list is nil");
    ck_assert(run.status == 0 && count(run.out, " is nil") == 2);
}

FSM_TEST(slips_of_syntax_get_one_error_with_a_hint)
{
    ASSERT_CONTAINS(COMMAND("check", scratch_write("a.fsm", "return { 1 != 2 }")).out,
                    "Lua writes ~= for !=");
    ASSERT_CONTAINS(
        COMMAND("check", scratch_write("b.scxml",
                                       "<scxml><state><transition cond='a && b'/></state></scxml>"))
            .out,
        "write & as &amp;");
    ck_assert_int_eq(
        count(
            COMMAND("check", scratch_write("c.scxml", "<scxml><state id='my state'/></scxml>")).out,
            "error"),
        1);
    const char *quotes = "<scxml datamodel='c'><state id='a'><transition cond=\"In('a')\" "
                         "event='e'/></state></scxml>";
    ck_assert_int_eq(COMMAND("step", scratch_write("d.scxml", quotes)).status, 1);
}

FSM_TEST(one_long_step_starts_invoked_charts_when_short_ones_would)
{
    const char *chart = scratch_write(
        "i.scxml",
        "<scxml><datamodel><data id='rounds' expr='0'/></datamodel>"
        "<state id='wait'><onentry><send event='go' delay='1s'/></onentry><transition event='go' "
        "target='work'/></state>"
        "<state id='work'><invoke><content><scxml><state><onentry><send event='e' "
        "delay='1s'/></onentry>"
        "<transition event='e' target='z'/></state><final id='z'/></scxml></content></invoke>"
        "<transition event='done.invoke' target='work'><log label='round' "
        "expr='++rounds'/></transition></state></scxml>");
    for (const char *const *steps =
             ARGS("step 5.5\n", "step 1\nstep 1\nstep 1\nstep 1\nstep 1\nstep 0.5\n");
         *steps; steps++) {
        ck_assert_int_eq(count(process_run(ARGS(BOTWRIGHT, "step", chart), *steps).err, "round: "),
                         4);
    }
}

static const char *write_c_chart(const char *word)
{
    char text[256];
    snprintf(
        text, sizeof text,
        "<scxml datamodel='c'><state id='a'><onentry><log label='%s'/></onentry></state></scxml>",
        word);
    return scratch_write("live.scxml", text);
}

FSM_TEST(a_bots_c_chart_is_compiled_and_compiled_again_after_an_edit)
{
    struct process run =
        process_start(ARGS(BOTWRIGHT, "run", "guard", "--machine", write_c_chart("first")), NULL);
    process_await(&run, "first");
    write_c_chart("and second");
    process_await(&run, "and second");
    process_finish(&run, SIGINT);
    ck_assert_int_eq(run.status, 0);
}

FSM_TEST(a_stored_image_with_scripts_still_runs)
{
    ck_assert_str_eq(COMMAND("step", "tests/samples/version-1-scripts.fsmbin", "--finish").out,
                     "pass\n");
}

FSM_TEST(a_fault_that_the_builder_finds_in_a_gem_file_names_the_macro)
{
    const char *path = scratch_write("u.def", "{fsm u {start a} {state a {to a}}\n"
                                              "(define \"lost\" {state %0 {to a}})\n"
                                              "(\"lost\" args b)}");
    ASSERT_CONTAINS(COMMAND("check", path).out,
                    "u.def:2: warning: state \"b\" is unreachable: nothing leads to it from the "
                    "initial state (in macro \"lost\" called at ");
}
