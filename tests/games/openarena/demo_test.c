// Demos of real games: written, imported, and played in the game's own client.
#include "tests/games/openarena/game.h"
#include "tests/support/csv.h"
#include "tests/support/results.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <stdlib.h>

#define DEMO scratch_path("game.dm_71")
#define OWN scratch_path("own.rec")
#define IMPORTED scratch_path("imported.rec")
#define COMMAND(...) run_to_status(0, ARGS(BOTWRIGHT, __VA_ARGS__))
#define FILM(bot, ...) COMMAND("run", bot, "--demo", DEMO, "--record", OWN, "--quiet", __VA_ARGS__)

static const json_t *ticks_of(const char *recording)
{
    return csv_rows(COMMAND("report", recording, "--csv"));
}

static const json_t *import(const char *demo)
{
    COMMAND("import", demo, "-o", IMPORTED);
    return ticks_of(IMPORTED);
}

static double total(const json_t *rows, const char *column)
{
    double sum = 0;
    FOR_EACH_ITEM(row, rows) {
        sum += fmax(0, csv_number(row, column));
    }
    return sum;
}

static void assert_agree(const json_t *own, const json_t *imported, const char *const *columns)
{
    ck_assert_uint_eq(json_array_size(own), json_array_size(imported));
    FOR_EACH_ITEM(row, own) {
        for (const char *const *name = columns; *name; name++) {
            const json_t *other = json_object_get(json_array_get(imported, row_at), *name);
            ck_assert_msg(json_equal(json_object_get(row, *name), other), "%s at %s: %s, not %s",
                          *name, field_text(row, "time"), text_of(other), field_text(row, *name));
        }
    }
}

#define KNOWLEDGE                                                                                  \
    ARGS("time", "x", "y", "z", "yaw", "health", "armour", "score", "has_flag", "kills", "deaths", \
         "enemy_x", "heard_x")

FSM_TEST_WITHIN(a_bots_demo_agrees_with_its_recording, 30)
{
    FILM("hunter", "--server=openarena:", "--opponents=Sarge:4", "--seconds=40");
    const json_t *own = ticks_of(OWN);
    ck_assert(total(own, "kills") > 0 && total(own, "damage_taken") > 0);
    assert_agree(own, import(DEMO), KNOWLEDGE);

    FILM("ctf", "--count=2", "--server=openarena:oa_reptctf11", "--mode=ctf", "--seconds=10");
    assert_agree(ticks_of(OWN), import(DEMO), KNOWLEDGE);
}

/// Uses one key after another, as a person might, with a rest between them.
static const char typist[] =
    "#include <botwright/bot.h>\n"
    "static fsm_outcome run(const fsm_tick *tick, void *data) {\n"
    "    bot_agent *me = tick->context; int n = (int)(tick->now / FSM_MS(50)), turn = n / 10;\n"
    "    bot_vec ahead = bot_angles_direction(me->view->self.facing);\n"
    "    bot_face(me, bot_vec_add(me->view->self.eye, bot_vec_scale(ahead, 4096)));\n"
    "    bot_angles way = {me->view->self.facing.yaw + 135 * turn};\n"
    "    if (n % 10 < 4) bot_move(me, bot_angles_direction(way)); else bot_halt(me);\n"
    "    bot_set_gait(me, turn / 8 == 1 ? BOT_GAIT_WALK : turn / 8 == 2 ? BOT_GAIT_CROUCH : "
    "BOT_GAIT_RUN);\n"
    "    if (n == 245) bot_jump(me);\n"
    "    bot_aim(me, bot_vec_add(me->view->self.eye, bot_vec_scale(ahead, 4096)));\n"
    "    bot_fire(me, turn % 3 == 1);\n"
    "    return FSM_CONTINUE;\n"
    "}\n"
    "static const fsm_behaviour typing = {.run = run};\n"
    "static void build(fsm_builder *builder, const void *context) {\n"
    "    fsm_builder_add_state(builder, &(fsm_state_def){\"type\", .behaviour = &typing});\n"
    "    fsm_builder_set_initial(builder, \"type\");\n"
    "}\n"
    "static const bot_def typist = {\"typist\", .build = build};\n"
    "BOT_EXPORT(typist);\n";

static bot_vec way_of(const json_t *row)
{
    bot_vec move = {(float)csv_number(row, "move_x"), (float)csv_number(row, "move_y")};
    return isnan(move.x) ? (bot_vec){0} : bot_vec_unit(move);
}

FSM_TEST_WITHIN(the_keys_that_were_pressed_are_read_from_the_body, 30)
{
    FILM(scratch_write("typist.c", typist), "--server=openarena:", "--seconds=12.45");
    const json_t *own = ticks_of(OWN), *imported = import(DEMO);
    ck_assert(total(own, "fire") > 0 && total(own, "jump") == 1 && total(own, "crouch") > 0);
    assert_agree(own, imported, ARGS("fire", "jump", "crouch"));
    FOR_EACH_ITEM(row, own) { // A bot brakes with keys half pressed, which a person cannot.
        const json_t *read = json_array_get(imported, row_at);
        ck_assert(bot_distance(way_of(read), way_of(row)) < 0.05F);
        ck_assert(!bot_vec_length(way_of(row)) ||
                  csv_number(read, "walk") == csv_number(row, "walk"));
    }
}

FSM_TEST_WITHIN(the_games_own_demo_imports, 30)
{
    struct oa_archives *archives;
    struct oa_file file;
    ck_assert(!oa_archives_open(&archives, NULL));
    ck_assert(!oa_archives_read(archives, "demos/demo088-test1.dm_71", &file, NULL));
    const char *demo = scratch_write_bytes("theirs.dm_71", file.bytes, file.size);
    free(file.bytes);
    oa_archives_close(archives);

    const json_t *rows = import(demo), *last = json_array_get(rows, 3387);
    ck_assert_uint_eq(json_array_size(rows), 3388);
    ck_assert(csv_number(last, "health") == 95 && csv_number(last, "armour") == 30);
    ck_assert(total(rows, "kills") > 0 && total(rows, "fire") > 0 && total(rows, "jump") > 0);
    COMMAND("inspect", IMPORTED, "-o", scratch_path("page.html"));

    // A person's demo is nothing that we could have written.
    run_to_status(2, ARGS(BOTWRIGHT, "run", "hunter", "--server=openarena:", "--demo", demo));
}

FSM_TEST_WITHIN(a_tournaments_game_has_the_same_demo_confined_or_not, 60)
{
    const char *db = scratch_path("duel.db"), *confined = scratch_path("confined.dm_71");
    COMMAND("match", "hunter", "--opponents=Sarge:3", "--server=openarena:", "--games=2",
            "--seconds=10", "--db", db);
    COMMAND("rematch", db, "--game=1", "--demo", DEMO, "--record", OWN);
    assert_agree(ticks_of(OWN), import(DEMO), KNOWLEDGE);
    COMMAND("rematch", db, "--game=1", "--demo", confined, "--confine");
    run_to_status(0, ARGS("cmp", DEMO, confined));
}
