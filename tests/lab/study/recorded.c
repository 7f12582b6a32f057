#include "tests/lab/study/recorded.h"

#include "lab/play/loader.h"
#include "lab/study/decision.h"

#include <botwright/bot/rig.h>
#include <botwright/connectors.h>
#include <botwright/fsm/formats.h>

#include <stdlib.h>

static bot_error error;

#define REQUIRE(call) ck_assert_msg((call) == BOT_OK, "%s", error.message)

const char *recorded_by(struct process run)
{
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    return scratch_path("game.rec");
}

static bot_recorder *begin(const char *bot, struct loaded_bot *loaded)
{
    bot_recorder *recorder;
    bot_recorder_options options = {scratch_path("game.rec"), .source = bot};
    REQUIRE(loader_open(BUILD_DIR, bot, loaded, &error));
    REQUIRE(bot_recorder_open(&options, &recorder, &error));
    return recorder;
}

static const char *end(bot_recorder *recorder, struct loaded_bot *loaded)
{
    REQUIRE(bot_recorder_close(recorder, &error));
    loader_close(loaded);
    return scratch_path("game.rec");
}

const char *record_reloaded_guard(void)
{
    struct loaded_bot guard;
    bot_recorder *recorder = begin("guard", &guard);
    const char *files[] = {
        scratch_write("first.fsm", "return {initialState = 'Stroll', states = {"
                                   "{name = 'Stroll', behaviour = 'look around'}}}"),
        guard.machine_files[OF_BOT],
    };
    fsm_machine *machines[2];
    for (int i = 0; i < 2; i++) {
        ck_assert(!fsm_machine_read(files[i], &(fsm_load_options){&guard.def->bindings},
                                    &machines[i], NULL));
    }
    bot_connector game;
    bot_client *client;
    bot_client_options options = {.machine = machines[0], .recorder = recorder};
    REQUIRE(bot_connect("arena:", NULL, &game, &error));
    REQUIRE(bot_client_create(guard.def, &options, &client, &error));
    REQUIRE(bot_client_play(client, &game, FSM_SECONDS(5), &error));
    REQUIRE(bot_client_reload(client, machines[1], &error));
    REQUIRE(bot_client_play(client, &game, FSM_SECONDS(10), &error));
    bot_client_destroy(client);
    game.close(game.user);
    fsm_machine_release(machines[0]);
    fsm_machine_release(machines[1]);
    return end(recorder, &guard);
}

const char *record_squad(void)
{
    struct loaded_bot squad;
    bot_recorder *recorder = begin("squad", &squad);
    bot_rig *rig = bot_rig_create_with(&(bot_rig_options){squad.def, .client.recorder = recorder});
    bot_unit *archer = bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){0});
    bot_rig_add_unit(rig, BOT_SIDE_OWN, (bot_vec){0, 30, 0});
    bot_unit *rider = bot_rig_add_unit(rig, BOT_SIDE_ENEMY, (bot_vec){50, 0, 0});
    rider->ranged = false;
    rider->target = archer->id;
    bot_rig_run(rig, FSM_SECONDS(0.5));
    rider->position.x = 5;
    bot_rig_run(rig, FSM_SECONDS(0.2));
    bot_rig_add_event(rig, &(bot_event){BOT_EVENT_UNIT_DAMAGED, archer->id, 100});
    bot_rig_add_event(rig, &(bot_event){BOT_EVENT_UNIT_DIED, archer->id});
    bot_rig_remove(rig, archer->id);
    bot_rig_run(rig, FSM_SECONDS(0.3));
    bot_rig_destroy(rig);
    return end(recorder, &squad);
}

const char *record_lines(const char *ticks)
{
    char text[8192];
    snprintf(text, sizeof text,
             "{'type':'header','format':'botwright-recording','version':1,'bot':'made up',"
             "'seed':'0','settings':{},'field_of_view':120,'turn_rate':720,'memory':10}\n"
             "{'type':'machine','of':'bot','parameters':['health'],'states':[{'name':'a'},"
             "{'name':'b'},{'name':'c'}],'transitions':[{'from':1,'to':[2],'when':'there'},"
             "{'from':2,'to':[1],'when':'back'},{'from':0,'to':[3],'when':'hurt'}]}\n"
             "%s{'type':'end'}\n",
             ticks);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return scratch_write("made up.rec", text);
}

const json_t *printed_json(struct process command)
{
    static json_t *kept;
    json_t *json = json_loads(command.out, 0, NULL);
    ck_assert_msg(command.status == 0 && json, "%.700s%.700s", command.out, command.err);
    kept = kept ? kept : json_array();
    json_array_append_new(kept, json);
    return json;
}

const char *time_of(const char *recording, const char *from, const char *to)
{
    static char seconds[32];
    struct tick_cursor cursor;
    bool is_found = false;
    REQUIRE(tick_cursor_open(&cursor, recording, &error));
    while (!is_found && tick_cursor_next(&cursor)) {
        json_t *fired = decision_fired(&cursor, 0, json_object_get(cursor.tick, "fired"));
        FOR_EACH_ITEM(move, fired) {
            is_found |= field_is(move, "from", from) && field_is(move, "to", to);
        }
        json_decref(fired);
    }
    ck_assert_msg(is_found, "%s -> %s never fired", from, to);
    snprintf(seconds, sizeof seconds, "%g", fsm_time_seconds(cursor.time));
    tick_cursor_close(&cursor);
    return seconds;
}

const char *write_edited(const char *name, const char *text, const char *part, const char *changed)
{
    ASSERT_CONTAINS(text, part);
    const char *at = strstr(text, part);
    size_t size = strlen(text) + strlen(changed) + 1;
    char *edited = malloc(size);
    snprintf(edited, size, "%.*s%s%s", (int)(at - text), text, changed, at + strlen(part));
    const char *path = scratch_write(name, edited);
    free(edited);
    return path;
}

const char *copy_example(const char *folder)
{
    ck_assert_int_eq(process_run(ARGS("cp", "-r", folder, scratch_path("bot")), NULL).status, 0);
    return scratch_path("bot");
}

void edit_example(const char *file, const char *part, const char *changed)
{
    write_edited(file, scratch_read(scratch_path(file), NULL), part, changed);
}
