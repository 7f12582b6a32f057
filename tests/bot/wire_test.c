// One table of a struct's fields, as recordings and HTTP each use it.
#include "bot/wire/decode.h"

#include <botwright/bot/world.h>
#include <botwright/fsm/check.h>

#include <stdlib.h>

static const bot_player ada = {
    .id = {2, 1}, .name = "Ada", .position = {0.1F, 2}, .firing = true, .visible = true};

static void expect_written(enum wire_form form, const char *expected)
{
    struct json_writer out = {0};
    wire_encode(&out, &wire_bot_player, form, &ada);
    char *text = json_writer_take_text(&out);
    ck_assert_str_eq(text, expected);
    free(text);
}

FSM_TEST(each_form_has_its_own_fields)
{
    expect_written(WIRE_RECORDED, "{\"id\":[2,1],\"name\":\"Ada\",\"team\":\"none\","
                                  "\"position\":[0.1,2,0],\"firing\":true}");
    expect_written(WIRE_REMEMBERED, "{\"id\":[2,1],\"name\":\"Ada\",\"team\":\"none\","
                                    "\"position\":[0.1,2,0],\"visible\":true}");
    expect_written(WIRE_HTTP, "{\"id\":[2,1],\"name\":\"Ada\",\"team\":\"none\","
                              "\"position\":[0.100000001,2.0,0.0],\"velocity\":[0.0,0.0,0.0],"
                              "\"facing\":[0.0,0.0],\"weapon\":0,\"firing\":true,"
                              "\"has_flag\":false,\"crouching\":false}");
}

static void expect_refused(enum wire_rules rules, const char *text, const char *message)
{
    json_t *json = json_loads(text, 0, NULL);
    bot_error error;
    ck_assert(wire_decode(&wire_bot_player, rules, json, &(bot_player){0}, &error) != BOT_OK);
    ck_assert_str_eq(error.message, message);
    json_decref(json);
}

FSM_TEST(each_source_has_its_own_limits_and_wording)
{
    expect_refused(WIRE_FROM_RECORDING, "{\"weapon\":16}",
                   "weapon: expected a whole number from 0 to 15");
    expect_refused(WIRE_FROM_HTTP_REQUEST, "{\"weapon\":3}",
                   "\"weapon\" must be a whole number from 0 to 2");
    expect_refused(WIRE_FROM_HTTP_REPLY, "{\"weapon\":1}", "\"id\" is missing");
}

FSM_TEST(salvage_keeps_what_makes_sense)
{
    json_t *json = json_loads("{\"team\":\"green\",\"health\":\"what\",\"armour\":5,\"weapon\":99,"
                              "\"ammo\":[7,null,9]}",
                              0, NULL);
    bot_self self = WIRE_SALVAGE(bot_self, json);
    ck_assert_int_eq((int)self.team, -1);
    ck_assert(self.health == 0 && self.armour == 5 && self.weapon == 0);
    ck_assert(self.ammo[0] == 7 && self.ammo[1] == 0 && self.ammo[2] == 9);
    json_decref(json);
}

FSM_TEST(lists_match_if_they_agree_in_the_fields_of_the_form)
{
    bot_player these[] = {ada, ada}, those[] = {ada, ada};
    those[1].visible = false;
    ck_assert(wire_lists_match(&wire_bot_player, WIRE_RECORDED, these, those, 2));
    ck_assert(wire_lists_match(&wire_bot_player, WIRE_REMEMBERED, these, those, 1));
    ck_assert(!wire_lists_match(&wire_bot_player, WIRE_REMEMBERED, these, those, 2));
    those[1].position.z = -0.0F;
    ck_assert(!wire_lists_match(&wire_bot_player, WIRE_RECORDED, these, those, 2));
}
