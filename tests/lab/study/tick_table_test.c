// botwright report --table ticks.
#include "lab/study/decision.h"
#include "tests/lab/study/recorded.h"
#include "tests/support/csv.h"

#include <math.h>
#include <stdlib.h>

static const json_t *rows_of(const char *recording)
{
    return csv_rows(COMMAND("report", recording, "--table=ticks"));
}

static double total(const json_t *rows, const char *column)
{
    double sum = 0;
    FOR_EACH_ITEM(row, rows) {
        sum += csv_number(row, column);
    }
    return sum;
}

/// Each of `cells` is "column=text".
static void expect(const json_t *rows, size_t index, const char *const *cells)
{
    for (; *cells; cells++) {
        size_t length = strcspn(*cells, "=");
        const json_t *cell = json_object_getn(json_array_get(rows, index), *cells, length);
        ck_assert_msg(cell && strcmp(text_of(cell), *cells + length + 1) == 0,
                      "row %zu should have %s, and has \"%s\"", index, *cells, text_of(cell));
    }
}

#define EXPECT(rows, index, ...) expect(rows, index, ARGS(__VA_ARGS__))

FSM_TEST(its_totals_are_those_of_the_game_itself)
{
    const char *game = scratch_path("game.rec");
    const json_t *summary =
        printed_json(COMMAND("run", "guard", "--seconds=90", "--opponents=fight,wander,idle",
                             "--json", "--record", game));
    const json_t *rows = rows_of(game);
    for (const char *const *key = ARGS("kills", "deaths", "damage_taken", "pickups"); *key; key++) {
        ck_assert(field_number(summary, *key) > 0);
        ck_assert_double_eq(total(rows, *key), field_number(summary, *key));
    }
    const json_t *last = json_array_get(rows, json_array_size(rows) - 1);
    ck_assert(csv_number(last, "time") == 90 &&
              csv_number(last, "score") == field_number(summary, "score"));
    EXPECT(rows, 0, "state=Patrol", "weapon=rifle");
    FOR_EACH_ITEM(row, rows) {
        ck_assert(csv_number(row, "alive") == 1 || !*field_text(row, "state"));
        ck_assert(!field_is(row, "state", "Fight")); // It has states within it.
    }
}

static bool shows_place(const json_t *row, bot_vec place)
{
    return (float)csv_number(row, "enemy_x") == place.x &&
           (float)csv_number(row, "enemy_y") == place.y;
}

/// With a reaction of four ticks, a row can show only a place where the enemy was that long before
/// the bot last had it in sight.
FSM_TEST(an_enemy_is_shown_only_where_the_bot_has_seen_it)
{
    const char *game =
        RECORD("guard", "--seconds=40", "--opponents=wander", "--set=limit.reaction=0.2");
    const json_t *rows = rows_of(game);
    struct tick_cursor cursor;
    ck_assert(tick_cursor_open(&cursor, game, &(bot_error){0}) == BOT_OK);
    bot_vec truth[1000], seen = {NAN, NAN, NAN};
    int late = 0, stale = 0, unknown = 0;
    FOR_EACH_ITEM(row, rows) {
        ck_assert(tick_cursor_next(&cursor) && row_at < 1000);
        const json_t *real = json_array_get(json_object_get(cursor.tick, "players"), 0);
        const json_t *known = json_array_get(json_object_get(cursor.tick, "known_players"), 0);
        truth[row_at] = WIRE_SALVAGE(bot_player, real).position;
        if (field_flag(known, "visible")) {
            ck_assert(row_at >= 4);
            seen = truth[row_at - 4];
        }
        ck_assert(known ? shows_place(row, seen) : !*field_text(row, "enemy_x"));
        bool is_elsewhere = real && !shows_place(row, truth[row_at]);
        late += is_elsewhere && csv_number(row, "enemy_visible") == 1;
        stale += is_elsewhere && csv_number(row, "enemy_visible") == 0;
        unknown += real && !known;
    }
    ck_assert(!tick_cursor_next(&cursor) && late > 0 && stale > 0 && unknown > 0);
    tick_cursor_close(&cursor);
}

#define SELF "'self':{'alive':true,'team':'red','facing':[90,10],'weapon':1,'ammo':[0,7]}"

FSM_TEST(places_and_moves_are_in_the_bots_own_frame)
{
    const json_t *rows = rows_of(record_lines(
        "{'type':'level','weapons':[{},{'name':'rifle'}]}\n"
        "{'type':'tick','t':5,'key':true," SELF ",'states':[[2,'running']],'values':[0.1],"
        "'fired':[{'from':1,'to':2,'reason':'there, \\'now\\''}],'known_players':["
        "{'name':'far','team':'blue','visible':true,'position':[0,900,0]},"
        "{'name':'=near','team':'blue','visible':true,'position':[-100,0,100]},"
        "{'name':'mate','team':'red','visible':true,'position':[1,0,0]},"
        "{'name':'lost','team':'blue','seen_at':4,'position':[2,0,0]}],'heard_players':["
        "{'name':'mate','team':'red','heard_at':5},{'name':'old','team':'blue','heard_at':1},"
        "{'name':'new','team':'blue','heard_at':4.5,'sound':'step','position':[30,0,0]}],"
        "'known_items':[{'kind':'health','position':[0,5,0]},{'kind':'health','position':[0,80,0]},"
        "{'kind':'health','position':[50,0,0]}],'items_gone':[0],"
        "'command':{'move':[1,0,0],'facing':[-170,0],'fire':true,'weapon':2}}\n"
        "{'type':'tick','t':6,'known_players':[{'name':'a','team':'blue','seen_at':2},"
        "{'name':'b','team':'blue','seen_at':4.5,'position':[0,9,0]}]}\n"
        "{'type':'tick','t':7,'over':true,'known_players':[]}\n"));
    EXPECT(rows, 0, "time=5", "state=b", "transition=a -> b", "reason=there, \"now\"",
           "weapon=rifle", "ammo=7", "param_health=0.1");
    EXPECT(rows, 0, "enemy_name='=near", "enemy_seen_ago=0", "enemy_distance=141.421",
           "enemy_bearing=90", "enemy_elevation=35", "enemies_in_sight=2", "friends_in_sight=1");
    EXPECT(rows, 0, "heard_name=new", "heard_sound=step", "heard_ago=0.5", "heard_bearing=-90");
    EXPECT(rows, 0, "health_item_distance=50", "health_item_bearing=-90", "ammo_item_distance=");
    EXPECT(rows, 0, "move_x=1", "move_forward=0", "move_left=-1", "turn_yaw=100", "turn_pitch=-10",
           "fire=1", "jump=0", "weapon_chosen=weapon 2");
    EXPECT(rows, 1, "transition=", "enemy_name=b", "enemy_visible=0", "enemy_seen_ago=1.5");
    EXPECT(rows, 2, "enemy_name=", "enemy_visible=", "enemy_bearing=", "turn_yaw=", "fire=");
}

FSM_TEST(the_games_own_truth_changes_nothing)
{
    const char *blind =
        COMMAND("report", record_lines("{'type':'tick','t':0,'key':true," SELF "}\n"), "--csv").out;
    const char *game = record_lines(
        "{'type':'tick','t':0,'key':true," SELF ",'players':[{'name':'x','position':[1,2,3]}],"
        "'projectiles':[{}],'sounds':[{'kind':'shot','source':[1,1]}],'items':[{'kind':'ammo'}],"
        "'flags':[{'located':true,'position':[4,5,6]}]}\n");
    ASSERT_CONTAINS(blind, "time,round,");
    ck_assert_str_eq(COMMAND("report", game, "--table=ticks").out, blind);
}

FSM_TEST(a_commander_counts_nothing_in_the_fog)
{
    const char *game = record_lines(
        "{'type':'tick','t':0,'key':true,'features':256,'states':[[1,'running']],'units':["
        "{'id':[1,1],'kind':'mobile','side':'own','health':9},"
        "{'id':[2,1],'kind':'mobile','side':'enemy'},{'id':[3,1],'kind':'mobile','side':'enemy'}],"
        "'units_in_sight':[1,3],'stocks':[{'name':'wood, dry','amount':30}]}\n"
        "{'type':'tick','t':1,'units':[],'units_in_sight':[],'events':[{'kind':'unit_died',"
        "'other':[2,1]},{'kind':'unit_died','other':[3,1]}]}\n");
    const json_t *rows = rows_of(game);
    ASSERT_CONTAINS(COMMAND("report", game).out, "kills 1,");
    EXPECT(rows, 0, "state=a", "own_units=1", "own_health=9", "enemy_units=1",
           "stock_wood, dry=30");
    EXPECT(rows, 1, "kills=1", "enemy_units=0");
    rows = rows_of(record_squad());
    ck_assert(total(rows, "deaths") == 1 && total(rows, "damage_taken") == 100);
}

FSM_TEST(it_follows_reloads_and_gaps)
{
    const char *game = record_lines(
        "{'type':'tick','t':0,'key':true," SELF ",'states':[[1,'running']],'values':[3]}\n"
        "{'type':'machine','of':'bot','parameters':['new','health'],'states':[{'name':'z'}]}\n"
        "{'type':'tick','t':1,'key':true," SELF ",'states':[[1,'running']],'values':[8,4]}\n"
        "{'type':'tick','t':2,]}\n{'type':'tick','t':3}\n{'type':'tick','t':4,'key':true}\n");
    struct process command = COMMAND("report", game, "--csv");
    ASSERT_CONTAINS(command.err, "the ticks are lost until 4 s");
    const json_t *rows = csv_rows(command);
    EXPECT(rows, 0, "state=a", "param_health=3", "param_new=");
    EXPECT(rows, 1, "state=z", "param_health=4", "param_new=8", "follows_gap=0");
    EXPECT(rows, 2, "time=4", "follows_gap=1");
}

FSM_TEST(it_needs_no_machine_and_no_end)
{
    struct process command = COMMAND(
        "report",
        scratch_write("cut.rec",
                      "{\"type\":\"header\",\"format\":\"botwright-recording\",\"version\":2}\n"
                      "{\"type\":\"tick\",\"t\":0,\"key\":true,\"self\":{\"alive\":true},"
                      "\"command\":{\"jump\":true}}\n"),
        "--csv");
    ASSERT_CONTAINS(command.err, "cut short");
    EXPECT(csv_rows(command), 0, "state=", "states=", "jump=1");
}

FSM_TEST(it_reads_version_1)
{
    EXPECT(rows_of("tests/samples/version-1.rec"), 1, "time=0.05", "weapon=rifle", "x=1808",
           "move_x=-1", "heard_name=");
}

FSM_TEST(results_have_no_ticks)
{
    struct process command = COMMAND("report", "tests/samples/version-2.db", "--table=ticks");
    ck_assert_int_eq(command.status, 2);
    ASSERT_CONTAINS(command.err, "--table ticks is for a recording");
}

FSM_TEST(whole_numbers_read_alike_with_a_decimal_point)
{
    const char *game = RECORD("guard", "--seconds=20", "--opponents=fight");
    const char *edited = scratch_path("edited.rec");
    const char *edit =
        "gzip -dc \"$0\" | sed -E "
        "'2,$s/(\"(health|features|to|parent)\":|\"states\":\\[\\[)([0-9]+)/\\1\\3.0/g' >\"$1\" && "
        "grep -q 'states\":\\[\\[1.0' \"$1\"";
    ck_assert_int_eq(process_run(ARGS("sh", "-c", edit, game, edited), NULL).status, 0);
    ck_assert(json_equal(rows_of(edited), rows_of(game)));
    ck_assert_str_eq(COMMAND("why", edited, "--at=15").out, COMMAND("why", game, "--at=15").out);
}
