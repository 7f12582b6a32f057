// gen, and the C data model by way of the programs that it leads to.
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define C_CHART(attributes, body) "<scxml datamodel='c' " attributes ">" body "</scxml>"
#define LOG_EVENTS                                                      \
    "<transition event='*'><script>printf(\"%s %s\\n\", _event->name, " \
    "_event->data ? _event->data : \"-\");</script></transition>"

/// Each argument is a step of a second, which an event with this data comes before if it is not "".
/// Before each step the executor is swapped for one restored from its snapshot.
static const char driver[] =
    "#include <botwright/fsm.h>\n#include <stdio.h>\n"
    "fsm_status out_load(const fsm_load_options *, fsm_machine **, fsm_error *);\n"
    "int main(int argc, char **argv) {\n"
    "  fsm_machine *machine; fsm_exec *exec; static char bytes[65536];\n"
    "  if (out_load(NULL, &machine, NULL) || fsm_exec_create(machine, NULL, &exec, NULL))\n"
    "    return 1;\n"
    "  fsm_exec_step(exec, 0);\n"
    "  for (int i = 1; i < argc; i++) {\n"
    "    size_t size = fsm_exec_save(exec, bytes, sizeof bytes);\n"
    "    fsm_exec *next;\n"
    "    if (fsm_exec_create(machine, NULL, &next, NULL) || fsm_exec_restore(next, bytes, size, "
    "NULL))\n"
    "      return 1;\n"
    "    fsm_exec_destroy(exec); exec = next;\n"
    "    if (*argv[i]) fsm_exec_post(exec, &(fsm_event){.name = \"go\", .data = argv[i]});\n"
    "    fsm_exec_step(exec, FSM_SECONDS(1));\n"
    "  }\n"
    "  fsm_exec_describe(exec, bytes, sizeof bytes); puts(bytes);\n"
    "  fsm_exec_destroy(exec); fsm_machine_release(machine);\n"
    "}\n";

static struct process gen(const char *source)
{
    return process_run(ARGS(BOTWRIGHT, "gen", source, "-o", scratch_path("out.c")), NULL);
}

static struct process compile(const char *source)
{
    static const char script[] =
        "cc -std=c11 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror ${1:+-fsanitize=$1} "
        "-I$2/include \"$3\" \"$4\" $2/libbotwright-fsm.a -o \"$5\"";
    struct process made = gen(source);
    ck_assert_msg(made.status == 0, "%s", made.err);
    return process_run(ARGS("sh", "-c", script, "sh", SANITIZE, BUILD_DIR, scratch_path("out.c"),
                            scratch_write("main.c", driver), scratch_path("program")),
                       NULL);
}

static const char *program_of(const char *source)
{
    struct process compiler = compile(source);
    ck_assert_msg(compiler.status == 0, "%.1500s", compiler.err);
    return scratch_path("program");
}

static struct process play(const char *chart, const char *first, const char *second)
{
    struct process run =
        process_run(ARGS(program_of(scratch_write("a.scxml", chart)), first, second), NULL);
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    return run;
}

FSM_TEST(the_player_lives_and_dies_as_expected)
{
    struct process run = process_run(ARGS("sh", "-c", BUILD_DIR "/examples/player 2>&1"), NULL);
    ck_assert_str_eq(run.out, scratch_read("examples/02-player/expected.txt", NULL));
    ck_assert_int_eq(run.status, 0);
}

FSM_TEST(the_soldier_digs_falls_digs_again_and_then_attacks)
{
    struct process run = process_run(ARGS(BUILD_DIR "/examples/soldier"), NULL);
    ck_assert_str_eq(run.out, scratch_read("examples/03-soldier/expected.txt", NULL));
    ck_assert_int_eq(run.status, 0);
}

FSM_TEST(data_has_any_type_and_survives_a_snapshot)
{
    struct process run = play(
        C_CHART("",
                "<script>struct point { int x, y; };</script><datamodel>"
                "<data id='at' type='struct point'>{3, 4}</data><data id='zero' type='long'/>"
                "<data id='name' type='char[8]' expr='\"Liz\"'/>"
                "<data id='sum' type='int' expr='data->at.x + data->at.y // seven'/></datamodel>"
                "<script>static int more(struct chart_data *d) { return ++d->sum; }</script>"
                "<state id='a'><transition event='go'><log label='sum' expr='more(data)'/>"
                "<log expr='data->name'/><log expr='data->zero'/></transition></state>"),
        "1", "2");
    ck_assert_str_eq(run.err, "sum: 8\nLiz\n0\nsum: 9\nLiz\n0\n");
}

FSM_TEST(late_data_is_set_at_the_first_entry_only)
{
    struct process run =
        play(C_CHART("binding='late'",
                     "<state id='a'><transition event='go' target='b'><log "
                     "expr='data->n'/></transition></state>"
                     "<state id='b'><datamodel><data id='n' type='int' expr='5'/></datamodel>"
                     "<onentry><log expr='data->n'/><assign location='data->n'>6</assign></onentry>"
                     "<transition event='go' target='b'/></state>"),
             "1", "2");
    ck_assert_str_eq(run.err, "0\n5\n6\n");
}

FSM_TEST(if_and_foreach_nest)
{
    struct process run = play(
        C_CHART("",
                "<datamodel><data id='n' type='int[2][2]' expr='{{1, 2}, {3, 4}}'/>"
                "<data id='last' type='int'/></datamodel><state id='a'><onentry>"
                "<foreach array='data->n[0]' item='x' index='i'>"
                "<foreach array='data->n[1]' item='data->last'>"
                "<if cond='i == 0'><log expr='x * data->last'/>"
                "<elseif cond='data->last == 3'/><log label='three'/><else/><log expr='0.1f'/></if>"
                "</foreach></foreach></onentry></state>"),
        NULL, NULL);
    ck_assert_str_eq(run.err, "3\n4\nthree\n0.1\n");
}

FSM_TEST(events_come_in_order_with_their_data)
{
    struct process run = play(
        C_CHART("",
                "<datamodel><data id='hp' type='double' expr='2.5'/></datamodel>"
                "<state id='a'><onentry><send event='late' delay='1.5s'/>"
                "<send event='never' id='x' delay='1s'/><cancel sendidexpr='\"x\"'/>"
                "<send event='sooner' delayexpr='data->hp / 5'><content>a \"b\"</content></send>"
                "<send eventexpr='\"out\"' namelist='hp'><param name='who' expr='\"a\\\"b\"'/>"
                "<param name='here' expr='In(\"a\")'/></send>"
                "<send event='in' target='#_internal'/><raise event='raised'/>"
                "</onentry>" LOG_EVENTS "</state>"),
        "", "");
    ck_assert_str_eq(run.out,
                     "in -\nraised -\nout {\"hp\":2.5,\"who\":\"a\\u0022b\",\"here\":true}\n"
                     "sooner a \"b\"\nlate -\na\n");
}

FSM_TEST(a_send_that_cannot_be_made_raises_an_error)
{
    struct process run = play(
        C_CHART("", "<datamodel><data id='s' type='char[2000]'/></datamodel><state id='a'><onentry>"
                    "<send event='a' delayexpr='-1'/></onentry><onentry>"
                    "<script>memset(data->s, 'x', 1999);</script>"
                    "<send event='b' namelist='s'/></onentry>" LOG_EVENTS "</state>"),
        NULL, NULL);
    ck_assert_str_eq(run.out, "error.execution -\nerror.execution -\na\n");
}

FSM_TEST(a_final_state_hands_its_data_to_the_parent)
{
    struct process run =
        play(C_CHART("", "<state id='a'>" LOG_EVENTS "<final id='f'><donedata>"
                         "<param name='n' expr='6 * 7'/></donedata></final></state>"),
             NULL, NULL);
    ck_assert_str_eq(run.out, "done.state.a {\"n\":42}\na f\n");
}

FSM_TEST(a_guard_reads_a_number_from_the_event)
{
    struct process run =
        play(C_CHART("", "<state id='a'><transition cond='*_event->name == 1' target='b'/>"
                         "<transition event='go' cond='EventNumber(\"n\") > 2' target='b'>"
                         "<log expr='EventNumber(\"n\")'/></transition></state><state id='b'/>"),
             "{\"in\": {\"n\": 7}, \"s\": \"\\\"n\\\": 8\", \"nn\": 9, \"cut",
             "{\"a\": \"n\", \"n\" : 2.5e0}");
    ck_assert_str_eq(run.err, "2.5\n");
    ck_assert_str_eq(run.out, "b\n");
}

FSM_TEST(the_compiler_points_into_the_chart)
{
    scratch_write("lib.c", "\nint c = third;\n");
    struct process compiler = compile(scratch_write(
        "a.scxml",
        C_CHART("", "<script src='lib.c'/><state id='a'><onentry>\n<script><!--\n--><![CDATA[\n"
                    "first();]]></script></onentry>\n<transition event='e'\n"
                    "cond='second'\ntarget='a'/></state>")));
    ck_assert_int_ne(compiler.status, 0);
    ASSERT_CONTAINS(compiler.err, "a.scxml:4:");
    ASSERT_CONTAINS(compiler.err, "a.scxml:6:");
    ASSERT_CONTAINS(compiler.err, "lib.c:2:");
}

FSM_TEST(after_each_script_the_lines_are_the_files_own)
{
    ck_assert_int_eq(gen("examples/02-player/player.scxml").status, 0);
    const char *line = scratch_read(scratch_path("out.c"), NULL);
    int marks = 0;
    for (long number = 1; *line; number++) {
        const char *end = strchr(line, '\n');
        if (strncmp(line, "#line ", 6) == 0 && strncmp(end - 6, "out.c\"", 6) == 0) {
            ck_assert_int_eq(strtol(line + 6, NULL, 10), number + 1);
            marks++;
        }
        line = end + 1;
    }
    ck_assert_int_eq(marks, 6);
}

FSM_TEST(paths_and_names_stay_text)
{
    const char *path =
        scratch_write("a\"b\\\n*?\?!.scxml",
                      C_CHART("", "<state id='*/\"é'><onentry><log label='%s\"?\?/&#10;$@\\'/>"
                                  "</onentry></state>"));
    struct process run = process_run(ARGS(program_of(path)), NULL);
    ck_assert_str_eq(run.err, "%s\"?\?/\n$@\\\n");
    ck_assert_str_eq(run.out, "*/\"é\n");
}

FSM_TEST(an_image_of_a_c_chart_gives_the_same_program)
{
    const char *image = scratch_path("player.fsmbin");
    process_run(ARGS(BOTWRIGHT, "build", "examples/02-player/player.scxml", "-o", image), NULL);
    ck_assert_str_eq(process_run(ARGS(program_of(image)), NULL).err, "spawned with health: 100\n");
}

FSM_TEST(a_machine_without_scripts_is_embedded_too)
{
    const char *path =
        scratch_write("a.fsm", "return { initialState = 'A', states = { { name = 'A' } } }");
    ck_assert_str_eq(process_run(ARGS(program_of(path)), NULL).out, "A\n");
    path = scratch_write("b.scxml", "<scxml><state id='B'/></scxml>");
    ck_assert_str_eq(process_run(ARGS(program_of(path)), NULL).out, "B\n");
}

FSM_TEST(an_ecmascript_chart_is_refused_and_the_output_kept)
{
    ck_assert_int_eq(gen("examples/01-guard/guard.fsm").status, 0);
    const char *old = scratch_read(scratch_path("out.c"), NULL);
    struct process run =
        gen(scratch_write("a.scxml", "<scxml><script>x = 1</script><state/></scxml>"));
    ck_assert_int_eq(run.status, 1);
    ASSERT_CONTAINS(run.err, "only a chart with datamodel=\"c\" becomes C");
    ck_assert_str_eq(scratch_read(scratch_path("out.c"), NULL), old);
}

FSM_TEST(the_function_is_named_after_the_output_or_as_asked)
{
    const char *source = "examples/01-guard/guard.fsm";
    const char *output = scratch_path("2d guard.gen.c");
    process_run(ARGS(BOTWRIGHT, "gen", source, "-o", output), NULL);
    ASSERT_CONTAINS(scratch_read(output, NULL), "fsm_status machine_2d_guard_load(");
    process_run(ARGS(BOTWRIGHT, "gen", source, "-o", output, "--name", "sentry"), NULL);
    ASSERT_CONTAINS(scratch_read(output, NULL), "fsm_status sentry_load(");
    ck_assert_int_eq(
        process_run(ARGS(BOTWRIGHT, "gen", source, "-o", output, "--name", "a-b"), NULL).status, 2);
}
