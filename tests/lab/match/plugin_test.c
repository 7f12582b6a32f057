// The commands on a game that is a plug-in: what is kept of it, and who may run it.
#include "tests/lab/match/support.h"
#include "tests/support/results.h"
#include "tests/support/text.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static char command[PATH_MAX];

#define RUN(status, ...) run_to_status(status, ARGS(command, __VA_ARGS__))
#define TAG "hunter", "--opponents=dummy", "--seconds=15", "--games=4"

/// Laser tag, which leaves the file "loaded" when it is, and whose place is a file with a number
/// to add to the seed. `fields` are those of its bot_game_def.
static void write_game(const char *fields)
{
    scratch_write(
        "game.c",
        text_format(
            "#include <botwright/game_plugin.h>\n#include <stdio.h>\n"
            "#define bot_exported_game unused\n#include \"laser_tag.c\"\n#undef bot_exported_game\n"
            "__attribute__((constructor)) static void mark(void) { fclose(fopen(\"loaded\", "
            "\"w\")); }\n"
            "bot_status start(const char *place, const bot_join_options *given, bot_game_host "
            "*host,"
            "  bot_error *error) { bot_join_options options = *given; FILE *map = fopen(place, "
            "\"r\");"
            "  if (map) { options.game.seed += fgetc(map); fclose(map); place = \"\"; }"
            "  return open_game(place, &options, host, error); }\n"
            "static const bot_game_def def = {%s}; BOT_EXPORT_GAME(def);\n",
            fields));
}

static void move_in(void)
{
    ck_assert_ptr_nonnull(realpath(BOTWRIGHT, command));
    scratch_write("laser_tag.c", scratch_read("examples/laser_tag.c", NULL));
    write_game("start, .is_lockstep = true");
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    setenv("CFLAGS", *SANITIZE ? "-O0 -fsanitize=" SANITIZE : "-O0", 1);
}

FSM_TEST_WITHIN(results_keep_the_game_and_its_map_and_take_no_other_version, 30)
{
    move_in();
    scratch_write("a.map", "1");
    scratch_write("tag.experiment",
                  "bot hunter\nopponent dummy\nserver plugin:game.c:a.map\nseconds 15\ngames 4\n");
    RUN(0, "match", TAG, "--server=plugin:game.c:a.map", "-j1", "--db=one.db");
    RUN(0, "match", "tag.experiment", "-j2", "--games=2", "--db=two.db");
    EXPECT_ANSWER("two.db", "SELECT name FROM inputs WHERE name LIKE 'maps/%' ORDER BY 1",
                  "maps/1/a.map\nmaps/plugin/game.so\n");

    scratch_write("a.map", "2");
    ASSERT_CONTAINS(RUN(1, "match", "tag.experiment", "--db=two.db").err,
                    "plug-in or its map has changed");
    scratch_write("a.map", "1");
    scratch_write("laser_tag.c",
                  text_format("%s int edit = 1;", scratch_read("laser_tag.c", NULL)));
    ASSERT_CONTAINS(RUN(1, "match", "tag.experiment", "--db=two.db").err,
                    "plug-in or its map has changed");

    ck_assert(!unlink("game.c") && !unlink("a.map"));
    RUN(0, "match", "--games=4", "--db=two.db");
    expect_same_rows("one.db", "two.db");
    RUN(0, "rematch", "two.db", "--game=3");
    ASSERT_CONTAINS(RUN(1, "rematch", "two.db", "--game=3", "--current").err, "cannot open game");
}

FSM_TEST_WITHIN(nothing_that_only_reads_or_is_confined_loads_the_game, 30)
{
    move_in();
    RUN(0, "match", TAG, "guard", "--server=plugin:game.c", "--db=tag.db");
    RUN(0, "rematch", "tag.db", "--game=1", "--record=tag.rec");
    ck_assert_int_eq(unlink("loaded"), 0);

    RUN(0, "report", "tag.db", "--html=tag.html");
    ASSERT_CONTAINS(RUN(0, "report", "tag.db", "--pages=pages").err, "a report never runs");
    RUN(0, "merge", "tag.db", "-o", "merged.db");
    RUN(0, "report", "tag.rec");
    RUN(0, "why", "tag.rec", "--at=1");
    RUN(0, "inspect", "tag.rec", "-o", "page.html");
    RUN(0, "run", "hunter", "--server=replay:tag.rec");
    RUN(0, "diff", "tag.rec", "hunter");
    RUN(0, "extract", "tag.rec", "--at=1", "-o", "moment_test.c");
    const char *const *confined[] = {
        ARGS(command, "rematch", "tag.db", "--game=1", "--confine"),
        ARGS(command, "match", "--db=tag.db", "--games=6", "--confine"),
        ARGS(command, "match", "tag.db", "--db=anew.db", "--confine"),
        ARGS(command, "match", "duelist", "--join", "--db=tag.db", "--confine"),
        ARGS(command, "tune", "hunter", "--against=guard", "--games=40", "--server=plugin:game.c",
             "--db=new.db", "--confine"),
    };
    for (size_t i = 0; i < sizeof confined / sizeof *confined; i++) {
        ASSERT_CONTAINS(run_to_status(1, confined[i]).err, "a game's plug-in cannot be confined");
    }
    ck_assert_int_ne(access("loaded", F_OK), 0);
}

FSM_TEST_WITHIN(a_recording_has_other_futures_from_any_folder, 30)
{
    move_in();
    RUN(0, "run", "hunter", "guard", "--opponents=dummy", "--server=plugin:laser_tag.c",
        "--seconds=5", "--record=tag.rec");
    ck_assert_int_eq(chdir("/"), 0);
    ASSERT_CONTAINS(RUN(0, "whatif", scratch_path("tag.rec"), "--at=2", "--set=limit.turn=1",
                        "--futures=2", "--seconds=5")
                        .out,
                    "alters 2 of 2 futures");
}

FSM_TEST_WITHIN(what_the_game_cannot_do_is_refused_before_it_is_played, 30)
{
    move_in();
    write_game("start");
    ASSERT_CONTAINS(RUN(2, "run", "hunter", "--server=plugin:game.c", "--paused").err,
                    "need a game that waits");
    ASSERT_CONTAINS(RUN(1, "match", TAG, "--server=plugin:game.c", "--db=tag.db").err,
                    "game.c lacks `is_lockstep`");
    ASSERT_CONTAINS(
        RUN(2, "match", TAG, "--server=plugin:game.c", "--server=plugin:laser_tag.c", "--db=tag.db")
            .err,
        "mixes with no other game");
    ASSERT_CONTAINS(
        RUN(2, "match", TAG, "--server=arena:", "--server=plugin:game.c", "--db=tag.db").err,
        "mixes with no other game");
    ASSERT_CONTAINS(
        RUN(2, "run", "hunter", "--server=plugin:game.c", "--record=game.c", "--force").err,
        "would overwrite game.c");
    scratch_write("game.c", "nonsense");
    ASSERT_CONTAINS(RUN(1, "run", "hunter", "--server=plugin:game.c").err,
                    "game game.c does not compile");
    ck_assert_int_ne(access("tag.db", F_OK), 0);
}
