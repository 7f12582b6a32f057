// botwright report: the measures of a body, and players side by side.
#include "base/array.h"
#include "tests/lab/study/recorded.h"

#include <math.h>

/// As of a person: with no machine. Weapons 1 to 3 are a gauntlet, a gun and a launcher.
static const char *record_person(const char *file, const char *name, const char *ticks)
{
    static char text[65536];
    snprintf(text, sizeof text,
             "{'type':'header','format':'botwright-recording','version':2,'bot':'%s','seed':'0',"
             "'settings':{},'field_of_view':120,'turn_rate':720,'memory':10}\n"
             "{'type':'level','weapons':[{},{'kind':'melee'},{'kind':'hitscan','refire':0.1},"
             "{'kind':'projectile','refire':0.8}]}\n%s{'type':'end'}\n",
             name, ticks);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return scratch_write(file, text);
}

static const json_t *body_in(const char *recording)
{
    return json_object_get(printed_json(COMMAND("report", recording, "--json")), "body");
}

static const json_t *body_of(const char *ticks)
{
    return body_in(record_person("ada.rec", "Ada", ticks));
}

#define TICK(time, self, rest) \
    "{'type':'tick','t':" #time ",'self':{'alive':true" self "}" rest "}\n"
#define DEAD(time, self, rest) \
    "{'type':'tick','t':" #time ",'self':{'alive':false" self "}" rest "}\n"
#define EVENT(kind) ",'events':[{'kind':'" kind "'}]"
#define YAW(degrees) ",'facing':[" #degrees ",0]"
#define EXPECT(body, key, value) ck_assert_double_eq_tol(number(body, key), value, 0.01)

static double number(const json_t *body, const char *key)
{
    ck_assert_msg(json_is_number(json_object_get(body, key)), "%s is absent", key);
    return field_number(body, key);
}

/// Ten seconds of turning at 90 degrees a second, with a tremor from each tick to the next.
static double turning_at(int tick_ms, int unevenness_ms)
{
    static char ticks[60000];
    size_t size = 0;
    for (int i = 0; i * tick_ms <= 10000; i++) {
        double time = (i * tick_ms + i % 3 * unevenness_ms) / 1000.0;
        size +=
            (size_t)snprintf(ticks + size, sizeof ticks - size,
                             "{'type':'tick','t':%.3f,'self':{'alive':true,'facing':[%.3f,0]}}\n",
                             time, remainder(90 * time + i % 2 * 4, 360));
    }
    return number(body_of(ticks), "turn_mean");
}

FSM_TEST(turning_speed_is_alike_at_any_tick_rate)
{
    ck_assert_double_eq_tol(turning_at(50, 0), 90, 1);
    ck_assert_double_eq_tol(turning_at(40, 9), 90, 1);
    ck_assert_double_eq_tol(turning_at(25, 6), 90, 1);
}

// clang-format off
FSM_TEST(deaths_teleports_rounds_and_holes_are_no_turns)
{
    const json_t *body = body_of(
        TICK(0, YAW(175), "")
        TICK(0.3, YAW(-179), "")
        TICK(0.4, YAW(0) ",'position':[500,0,0]", "")
        DEAD(0.5, YAW(90) ",'position':[500,0,0]", EVENT("died"))
        TICK(0.9, YAW(0), EVENT("spawned"))
        TICK(1, YAW(90), EVENT("spawned"))
        TICK(3, YAW(0), "")
        TICK(3.1, YAW(90), ",'round':2")
        "{'type':'tick','t':3.2,\n"
        "{'type':'tick','t':3.3,'key':true,'round':2,'self':{'alive':true}}\n"
        TICK(3.4, ",'facing':[0,10]", ""));
    EXPECT(body, "turn_mean", (3 * 20 + 100) / 4.0);
    EXPECT(body, "turn_p95", 100);
    EXPECT(body, "seconds_alive", 0.7);
    EXPECT(body, "deaths", 1);
}

#define GOING(x, z) ",'velocity':[" #x ",0," #z "]"
#define GROUNDED ",'on_ground':true"

FSM_TEST(standing_and_running_are_weighed_by_time)
{
    const json_t *body = body_of(
        TICK(0, GOING(9, 0) GROUNDED, "")
        TICK(0.4, GOING(100, 0) GROUNDED, "")
        TICK(0.5, GOING(300, 0) GROUNDED, "")
        TICK(0.8, GOING(0, -50), "")
        TICK(1, "", ",'over':true")
        TICK(1.5, "", ""));
    EXPECT(body, "still_share", 0.4);
    EXPECT(body, "running_speed", 250);
}

FSM_TEST(hops_are_jumps_but_pads_blasts_and_landings_are_not)
{
    const json_t *body = body_of(
        TICK(0, GROUNDED, "")
        TICK(0.1, GOING(0, 250), "")
        TICK(0.2, GOING(0, 170), "")
        TICK(0.3, GOING(0, -250), "")
        TICK(0.4, GOING(0, 260), "")
        TICK(0.5, GOING(0, -250), "")
        TICK(0.6, GROUNDED, "")
        TICK(0.7, GOING(0, 700), "")
        TICK(0.8, GROUNDED, "")
        TICK(1, GOING(0, 200), ",'events':[{'kind':'damaged','amount':60}]"));
    EXPECT(body, "jumps_per_minute", 120);
}

#define ARMED(weapon, bullets, rockets) ",'weapon':" #weapon ",'ammo':[0,-1," #bullets "," #rockets "]"
#define HIT_TWICE ",'events':[{'kind':'hit'},{'kind':'hit'}]"

FSM_TEST(a_hit_is_credited_to_one_shot)
{
    const json_t *body = body_of(
        TICK(0, ARMED(2, 10, 5), "")
        TICK(0.1, ARMED(2, 9, 5), HIT_TWICE)       // 1 of 1: pellets
        TICK(0.2, ARMED(2, 7, 5), "")              // 1 of 3
        TICK(0.3, ARMED(2, 57, 5), EVENT("hit"))   // a pickup hides the shot
        TICK(0.4, ARMED(3, 57, 3), "")             // 1 of 5
        TICK(0.5, ARMED(1, 57, 3), HIT_TWICE)      // 2 of 5: splash
        TICK(0.6, ARMED(1, 57, 3), EVENT("hit"))   // the gauntlet
        DEAD(0.7, ARMED(1, 0, 0), EVENT("died"))
        DEAD(0.8, "", EVENT("hit"))                // 3 of 5: the other rocket
        TICK(0.9, ARMED(2, 100, 0), EVENT("spawned"))
        TICK(1, ARMED(2, 100, 0), EVENT("hit"))    // no shot is left
        TICK(1.1, ARMED(2, 50, 0), EVENT("spawned")));
    EXPECT(body, "shots", 5);
    EXPECT(body, "hits", 3);
    EXPECT(body, "accuracy", 0.6);
}

#define RED ",'team':'red'"
#define SEES(x) ",'known_players':[{'position':[50,0,0]},{'visible':true,'position':[60,0,0]" RED "}," \
    "{'visible':true,'position':[40,40,0]},{'visible':true,'position':[" #x ",0,0]}]"

FSM_TEST(range_is_to_the_enemy_faced_and_weighed_by_time_spent_firing)
{
    const json_t *body = body_of(
        TICK(0, ARMED(2, 20, 5) RED, SEES(100))
        TICK(0.4, ARMED(2, 15, 5) RED, SEES(900))
        TICK(0.5, ARMED(3, 15, 5) RED, SEES(200))
        TICK(0.6, ARMED(3, 15, 4) RED, SEES(300))
        TICK(1, ARMED(2, 10, 4) RED, ",'known_players':[]")
        TICK(1.1, ARMED(2, 0, 4) RED, ""));
    EXPECT(body, "range_p25", 100);
    EXPECT(body, "range_median", 200);
    EXPECT(body, "range_p75", 300);
}
// clang-format on

static const char *record_idler(void)
{
    return record_person("idle.rec", "=Bo\\u001b", TICK(0, GROUNDED, "") TICK(0.5, GROUNDED, ""));
}

FSM_TEST(a_recording_with_no_machine_has_no_table_of_states)
{
    ck_assert_str_eq(COMMAND("report", record_idler()).out,
                     "=Bo? played 0.5 s: unfinished\n"
                     "  kills 0, deaths 0, damage taken 0\n\n"
                     "Player                       =Bo?\n"
                     "Seconds alive                   0\n"
                     "Turning, degrees a second       0\n"
                     "  95th percentile               0\n"
                     "Standing still             100.0%\n"
                     "Running, units a second         -\n"
                     "Jumps a minute               0.00\n"
                     "Shots                           -\n"
                     "Hits                            -\n"
                     "Accuracy                        -\n"
                     "Fighting range, median          -\n"
                     "  lower quartile                -\n"
                     "  upper quartile                -\n"
                     "Kills                           0\n"
                     "Deaths                          0\n");
}

FSM_TEST(several_recordings_have_the_measures_that_each_has_alone)
{
    const char *game = RECORD("guard", "--seconds=60", "--opponents=fight"), *idle = record_idler();
    json_t *alone = json_deep_copy(body_in(game));
    json_object_update_new(alone, json_pack("{ss ss}", "player", "guard", "file", game));
    const json_t *players =
        json_object_get(printed_json(COMMAND("report", idle, game, "--json")), "players");
    ck_assert(json_equal(json_array_get(players, 1), alone));
    ck_assert(json_is_null(json_object_get(json_array_get(players, 0), "accuracy")));
    json_decref(alone);

    const char *csv = COMMAND("report", idle, game, "--csv").out;
    ASSERT_CONTAINS(csv, "player,file,seconds_alive,turn_mean,");
    ASSERT_CONTAINS(csv, "'=Bo");
    ASSERT_CONTAINS(csv, ",0.5,0,0,1,,0,,,,,,,0,0\r\n");
    ASSERT_CONTAINS(csv, COMMAND("report", idle, "--table=players").out);
}

FSM_TEST(a_sixteenth_player_begins_another_table)
{
    const char *a = record_idler(), *b = record_person("ada.rec", "Ada", TICK(0, "", ""));
    const char *text = COMMAND("report", a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, b).out;
    ASSERT_CONTAINS(strstr(text, "Deaths"), "Ada\nFile");
}

FSM_TEST(a_real_game_keeps_within_what_the_body_can_do)
{
    const char *game = RECORD("hunter", "--seconds=30", "--opponents=idle");
    const json_t *body = body_in(game);
    double hits = number(body, "hits"), kills = number(body, "kills");
    ck_assert(kills > 0 && hits >= kills && hits <= number(body, "shots"));
    ck_assert(number(body, "turn_p95") <= 720.01);
    EXPECT(body, "seconds_alive", 30);
}

FSM_TEST(the_first_version_has_no_hits_to_count)
{
    ck_assert(json_is_null(json_object_get(body_in("tests/samples/version-1.rec"), "hits")));
}

FSM_TEST(what_cannot_be_compared_is_refused)
{
    const char *idle = record_idler(), *squad = record_squad();
    ck_assert_ptr_null(body_in(squad));
    const struct {
        const char *argument, *message;
        int status;
    } cases[] = {
        {"--table=ticks", "--table ticks is for one file", 2},
        {"--html=page.html", "--html is for a match's results", 2},
        {"--pages=pages", "--pages is for a match's results", 2},
        {squad, "is not of a player with a body", 1},
        {"missing.rec", "missing.rec", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct process refusal = COMMAND("report", idle, idle, cases[i].argument);
        ck_assert_int_eq(refusal.status, cases[i].status);
        ck_assert_str_eq(refusal.out, "");
        ASSERT_CONTAINS(refusal.err, cases[i].message);
    }
}
