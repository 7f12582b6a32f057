// The C of an extracted test. Text from the recording gets into it only as a string literal or
// through write_comment().
#include "base/array.h"
#include "fsm/formats/scxml/c_literal.h"
#include "lab/study/decision.h"
#include "lab/study/extract.h"

#include <botwright/fsm/image.h>

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#define BYTES_A_LINE 22

static const char *const chart_names[OWNERS] = {"chart", "unit_chart"};

FSM_PRINTF(3, 4) static void write_comment(FILE *out, const char *margin, const char *format, ...)
{
    char line[MAX_SHOWN_LINE];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    bot_text_copy(line, sizeof line, line);
    size_t length = strlen(line);
    while (length && line[length - 1] == ' ') {
        length--;
    }
    // A backslash at the end, or the trigraph for one, would swallow the next line.
    bool splices = length && strchr("\\/", line[length - 1]);
    fprintf(out, "%s// %.*s%s\n", margin, (int)length, line, splices ? " ." : "");
}

/// One word for the shell, within a comment. `end` is not quoted.
static void write_word(FILE *out, const char *path, const char *end)
{
    char safe[PATH_MAX];
    bot_text_copy(safe, sizeof safe, path);
    fputc('\'', out);
    for (const char *c = safe; *c; c++) {
        fprintf(out, *c == '\'' ? "'\\''" : "%c", *c);
    }
    fprintf(out, "'%s", end);
}

static const fsm_machine *own_machine(const struct extract *extract, enum owner owner)
{
    const bot_client_options *client = &extract->options->client;
    return owner == OF_BOT ? client->machine : client->unit_machine;
}

static const char *own_file(const struct extract *extract, enum owner owner, char path[PATH_MAX])
{
    const char *file = extract->options->machine_files[owner];
    return realpath(file, path) ? path : file;
}

/// Whether the machine file has scripts in C, which have to be compiled with the test.
static bool has_c_scripts(const struct extract *extract, enum owner owner)
{
    const bot_def *bot = extract->options->bot->def;
    const fsm_machine *machine = own_machine(extract, owner);
    return machine && loader_must_compile(machine, bindings_for(bot, owner));
}

static void write_build_command(const struct extract *extract, FILE *out)
{
    const struct loaded_bot *bot = extract->options->bot;
    char path[PATH_MAX];
    fputs("//     home=", out);
    write_word(out, extract->options->home, "\n//     test=");
    write_word(out, extract->source, "\n//     set -- \"$test\"\n");
    for (size_t i = 0; i < bot->files.count; i++) {
        fputs("//     set -- \"$@\" ", out);
        write_word(out, bot->files.paths[i], "\n");
    }
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        if (has_c_scripts(extract, owner)) {
            const char *name = chart_names[owner];
            fputs("//     \"$home/botwright\" gen ", out);
            write_word(out, own_file(extract, owner, path), "");
            fprintf(out, " --name %s -o \"$test.%s_test.c\"\n", name, name);
            fprintf(out, "//     set -- \"$@\" \"$test.%s_test.c\"\n", name);
        }
    }
    fputs("//     export PKG_CONFIG_PATH=\"$home/pkgconfig:${PKG_CONFIG_PATH-}\"\n"
          "//     flags=$(pkg-config --cflags --libs botwright-check botwright-formats)\n"
          "//     eval \"set -- \\\"\\$@\\\" $flags\"\n"
          "//     cc -ffp-contract=off \"$@\" -o \"${test%.c}.run\" &&\n"
          "//         \"$(realpath \"${test%.c}.run\")\"\n",
          out);
}

static void write_head(const struct extract *extract, bool has_machines, FILE *out)
{
    const json_t *header = extract->cursor.header;
    write_comment(out, "", "What %s decided at %.10g s of a game on %s", field_text(header, "bot"),
                  fsm_time_seconds(extract->cursor.time), field_text(header, "url"));
    fprintf(out, "//\n// To build and run this test%s:\n//\n",
            extract->options->output ? "" : ", saved as moment_test.c");
    write_build_command(extract, out);
    fputs("#include <botwright/bot/moment.h>\n#include <botwright/connectors.h>\n", out);
    if (has_machines) {
        fputs("#include <botwright/fsm/formats.h>\n#include <botwright/fsm/scxml.h>\n", out);
    }
    fputs("\nextern const bot_plugin bot_exported;\n", out);
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        if (has_c_scripts(extract, owner)) {
            fprintf(out, "extern const fsm_language %s_language;\n", chart_names[owner]);
        }
    }
}

// The machines: "machine" and "unit_machine" from their files, and "recorded_N" for a period.

static const char *bindings_of(enum owner owner)
{
    return owner == OF_BOT ? "bot->bindings" : "bot->units->bindings";
}

static void write_machine(const struct extract *extract, const char *name, enum owner owner,
                          bool is_own, FILE *out)
{
    char path[PATH_MAX];
    fprintf(out, "    fsm_machine *%s;\n    bindings = %s;\n", name, bindings_of(owner));
    if (!is_own) {
        fprintf(out,
                "    bindings.language = bindings.language ? bindings.language : "
                "fsm_scxml_language();\n"
                "    fsm_machine_load(%s_image, sizeof %s_image, &loading, &%s, &fault);\n",
                name, name, name);
    } else {
        if (has_c_scripts(extract, owner)) {
            fprintf(out, "    bindings.language = &%s_language;\n", chart_names[owner]);
        }
        fputs("    fsm_machine_read(", out);
        write_c_literal(out, own_file(extract, owner, path));
        fprintf(out, ",\n                     &loading, &%s, &fault);\n", name);
    }
    fprintf(out, "    ck_assert_msg(%s, \"%%s\", fault.message);\n", name);
}

static const char *const own_names[OWNERS] = {"machine", "unit_machine"};

static struct phrase name_of_period(const struct extract *extract, size_t index)
{
    const struct machine_period *period = &extract->periods[index];
    struct phrase name = {""};
    if (period->recorded) {
        phrase_add(&name, "recorded_%zu", index + 1);
    } else if (own_machine(extract, period->owner)) {
        phrase_add(&name, "%s", own_names[period->owner]);
    }
    return name;
}

/// The index of the period that a machine begins with, or the count of periods if there are none.
static size_t first_period(const struct extract *extract, enum owner owner)
{
    size_t index = 0;
    while (index < extract->period_count && extract->periods[index].owner != owner) {
        index++;
    }
    return index;
}

/// Goes through the machines that the test makes, and writes what makes or what releases them.
static void write_machines(const struct extract *extract, bool is_end, FILE *out)
{
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        if (own_machine(extract, owner) && is_end) {
            fprintf(out, "    fsm_machine_release(%s);\n", own_names[owner]);
        } else if (own_machine(extract, owner)) {
            write_machine(extract, own_names[owner], owner, true, out);
        }
    }
    for (size_t i = 0; i < extract->period_count; i++) {
        struct phrase name = name_of_period(extract, i);
        if (extract->periods[i].recorded && is_end) {
            fprintf(out, "    fsm_machine_release(%s);\n", name.text);
        } else if (extract->periods[i].recorded) {
            write_machine(extract, name.text, extract->periods[i].owner, false, out);
        }
    }
}

/// Before the test they are only declared, so that they are not in the reader's way.
static void write_images(const struct extract *extract, bool is_end, FILE *out)
{
    for (size_t i = 0; i < extract->period_count; i++) {
        if (!extract->periods[i].recorded) {
            continue;
        }
        size_t size;
        const unsigned char *image = fsm_machine_image(extract->periods[i].recorded, &size);
        fprintf(out, "%sstatic const unsigned char %s_image[%zu]%s", is_end ? "\n" : "",
                name_of_period(extract, i).text, size, is_end ? " = {" : ";\n");
        for (size_t at = 0; is_end && at < size; at++) {
            fprintf(out, "%s%d,", at % BYTES_A_LINE ? "" : "\n    ", image[at]);
        }
        fputs(is_end ? "\n};\n" : "", out);
    }
}

static void write_options(const struct extract *extract, bool has_machines, FILE *out)
{
    const bot_client_options *client = &extract->options->client;
    fprintf(out, "    bot_client_options options = {\n        .seed = %" PRIu64 "U,\n",
            client->seed);
    for (size_t i = 0; i < client->setting_count; i++) {
        fputs(i ? ", {" : "        .settings = (bot_setting[]){{", out);
        write_c_literal(out, client->settings[i].name);
        fprintf(out, ", %.9g}", client->settings[i].value);
    }
    if (client->setting_count) {
        fprintf(out, "},\n        .setting_count = %zu,\n", client->setting_count);
    }
    fprintf(out,
            "        .field_of_view = %.9g,\n        .turn_rate = %.9g,\n"
            "        .memory = FSM_SECONDS(%.16g),\n",
            client->field_of_view, client->turn_rate, fsm_time_seconds(client->memory));
    if (client->reaction || client->aim_error > 0) {
        fprintf(out, "        .reaction = FSM_SECONDS(%.16g),\n        .aim_error = %.9g,\n",
                fsm_time_seconds(client->reaction), client->aim_error);
    }
    fputs(client->is_deaf ? "        .is_deaf = true,\n" : "", out);
    for (enum owner owner = 0; owner < OWNERS; owner++) {
        size_t first = first_period(extract, owner);
        if (first < extract->period_count && extract->periods[first].recorded) {
            fprintf(out, "        .%s = %s,\n", own_names[owner],
                    name_of_period(extract, first).text);
        } else if (own_machine(extract, owner)) {
            fprintf(out, "        .%s = %s,\n", own_names[owner], own_names[owner]);
        }
    }
    if (client->switched_off && *client->switched_off) {
        fputs("        .switched_off = (const char *[]){", out);
        for (const char *const *off = client->switched_off; *off; off++) {
            write_c_literal(out, *off);
            fputs(", ", out);
        }
        fputs("NULL},\n", out);
    }
    fputs("    };\n", out);
    if (has_machines) {
        fputs("    options.host = fsm_scxml_host_create(&(fsm_scxml_host_options){.seed = "
              "options.seed});\n",
              out);
    }
}

static void write_set_up(const struct extract *extract, bool has_machines, FILE *out)
{
    fputs("    const bot_def *bot = bot_exported.bot;\n", out);
    if (has_machines) {
        fputs("    fsm_bindings bindings;\n"
              "    fsm_load_options loading = {.bindings = &bindings, .copy = true};\n"
              "    fsm_error fault;\n",
              out);
        write_machines(extract, false, out);
    }
    write_options(extract, has_machines, out);
    fputs("    char url[4096];\n    bot_moment_url(__FILE__, ", out);
    write_c_literal(out, extract->recording);
    fputs(", url, sizeof url);\n"
          "    bot_connector game;\n"
          "    bot_error error;\n"
          "    ck_assert_msg(bot_connect(url, NULL, &game, &error) == BOT_OK, \"%s\", "
          "error.message);\n"
          "    bot_moment *moment = bot_moment_create(bot, &options, &game);\n",
          out);
    for (size_t i = first_period(extract, OF_BOT) + 1; i < extract->period_count; i++) {
        const struct machine_period *period = &extract->periods[i];
        if (period->owner == OF_BOT && period->from < extract->cursor.time) {
            fprintf(out, "    bot_moment_reach(moment, FSM_SECONDS(%.16g));\n",
                    fsm_time_seconds(period->from));
            fprintf(out, "    bot_moment_reload(moment, %s);\n", name_of_period(extract, i).text);
        }
    }
    fprintf(out, "    bot_moment_reach(moment, FSM_SECONDS(%.16g));\n",
            fsm_time_seconds(extract->cursor.time));
}

/// A reload just before the moment comes after the assertions on the states before it.
static void write_last_reload(const struct extract *extract, FILE *out)
{
    for (size_t i = first_period(extract, OF_BOT) + 1; i < extract->period_count; i++) {
        const struct machine_period *period = &extract->periods[i];
        if (period->owner == OF_BOT && period->from >= extract->cursor.time) {
            fprintf(out, "    bot_moment_reload(moment, %s);\n", name_of_period(extract, i).text);
        }
    }
}

// The moment itself.

static void write_sight(const json_t *tick, bool has_body, FILE *out)
{
    bot_self self = WIRE_SALVAGE(bot_self, json_object_get(tick, "self"));
    fputs("\n    // What it sensed. To try something else, change moment->seen here.\n", out);
    if (has_body) {
        write_comment(out, "    ", "  itself %s at %s, with health %g and armour %g",
                      self.alive ? "alive" : "dead", describe_point(self.position).text,
                      (double)self.health, (double)self.armour);
    }
    FOR_EACH_ITEM(json, json_object_get(tick, "known_players")) {
        bot_player player = WIRE_SALVAGE(bot_player, json);
        write_comment(out, "    ", "  %s at %s, %s", player.name,
                      describe_point(player.position).text,
                      player.visible ? "in sight" : "remembered");
    }
    FOR_EACH_ITEM(json, json_object_get(tick, "heard_players")) {
        bot_heard_player player = WIRE_SALVAGE(bot_heard_player, json);
        write_comment(out, "    ", "  %s near %s, heard", player.name,
                      describe_point(player.position).text);
    }
    FOR_EACH_ITEM(sound, json_object_get(tick, "heard")) {
        write_comment(out, "    ", "  the sound %s", field_text(sound, "kind"));
    }
    const json_t *items = json_object_get(tick, "known_items");
    FOR_EACH_ITEM(place, json_object_get(tick, "items_in_sight")) {
        bot_item item = WIRE_SALVAGE(bot_item, json_array_get(items, (size_t)whole_of(place)));
        write_comment(out, "    ", "  %s at %s", item.name, describe_point(item.position).text);
    }
    FOR_EACH_ITEM(index, json_object_get(tick, "units_in_sight")) {
        bot_unit unit = recorded_unit(json_object_get(tick, "units"), (uint32_t)whole_of(index));
        if (unit.side == BOT_SIDE_OWN || unit.side == BOT_SIDE_ENEMY) {
            write_comment(out, "    ", "  %s unit %u, %s, at %s with health %g",
                          bot_side_name(unit.side), unit.id.index, unit.type,
                          describe_point(unit.position).text, recorded_number(unit.health));
        }
    }
    FOR_EACH_ITEM(event, json_object_get(tick, "events")) {
        write_comment(out, "    ", "  the event %s", describe_event(event).text);
    }
}

/// Releases `expected`.
static void write_text_assertion(const char *function, uint32_t unit, json_t *expected, FILE *out)
{
    fprintf(out, "    ck_assert_str_eq(bot_moment_%s(moment, %u), ", function, unit);
    write_c_literal(out, text_of(expected));
    fputs(");\n", out);
    json_decref(expected);
}

static void write_outcome(const struct tick_cursor *cursor, uint32_t unit, FILE *out)
{
    json_t *fired =
        decision_fired(cursor, unit, json_object_get(tick_cursor_executor(cursor, unit), "fired"));
    json_t *moves = json_array();
    FOR_EACH_ITEM(move, fired) {
        json_t *ends = json_sprintf("%s -> %s", field_text(move, "from"), field_text(move, "to"));
        write_comment(out, "    ", "%s: %s", text_of(ends), field_text(move, "reason"));
        json_array_append_new(moves, ends);
    }
    json_t *decision = unit ? NULL : decision_at(cursor, 0);
    FOR_EACH_ITEM(candidate, json_object_get(decision, "candidates")) {
        if (!field_is(candidate, "verdict", "chosen")) {
            write_comment(out, "    ", "Not %s -> %s: %s", field_text(candidate, "from"),
                          field_text(candidate, "to"), field_text(candidate, "words"));
        }
    }
    json_t *states = decision_states(cursor, unit);
    write_text_assertion("fired", unit, join_texts(moves, NULL, ", "), out);
    write_text_assertion("states", unit, join_texts(states, "name", " "), out);
    json_decref(states);
    json_decref(decision);
    json_decref(moves);
    json_decref(fired);
}

/// False for a point with a part that is no finite number, which no assertion could match.
static bool format_point(bot_vec point, struct phrase *text)
{
    phrase_add(text, "{%.9g, %.9g, %.9g}", recorded_number(point.x), recorded_number(point.y),
               recorded_number(point.z));
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

static void write_aim(const char *flag, bool is_set, bot_vec aim, const char *macro, FILE *out)
{
    struct phrase point = {""};
    if (is_set && format_point(aim, &point)) {
        fprintf(out, "    %s(moment, (bot_vec)%s);\n", macro, point.text);
    } else {
        fprintf(out, "    ck_assert(%smoment->orders.%s);\n", is_set ? "" : "!", flag);
    }
}

static void write_orders(bot_orders orders, FILE *out)
{
    write_aim("going", orders.going, orders.goal, "bot_assert_going_to", out);
    write_aim("facing", orders.facing, orders.focus, "bot_assert_facing", out);
    static const char *const gaits[] = {"RUN", "WALK", "CROUCH"};
    if ((size_t)orders.gait < COUNT_OF(gaits)) {
        fprintf(out, "    ck_assert_int_eq(moment->orders.gait, BOT_GAIT_%s);\n",
                gaits[orders.gait]);
    }
    fprintf(out,
            "    ck_assert(%smoment->orders.using_holdable);\n"
            "    ck_assert(%smoment->orders.secondary);\n"
            "    ck_assert(bot_vec_length(moment->orders.dodge) %s 0);\n",
            orders.using_holdable ? "" : "!", orders.secondary ? "" : "!",
            bot_vec_length(orders.dodge) > 0 ? ">" : "==");
    fprintf(out,
            "    ck_assert(%smoment->orders.firing);\n"
            "    ck_assert(%smoment->orders.jumping);\n"
            "    ck_assert_int_eq(moment->orders.weapon, %d);\n"
            "    ck_assert_pstr_eq(moment->orders.saying, ",
            orders.firing ? "" : "!", orders.jumping ? "" : "!", orders.weapon);
    if (orders.saying && *orders.saying) {
        write_c_literal(out, orders.saying);
    } else {
        fputs("NULL", out);
    }
    fputs(");\n", out);
}

static void write_command(bot_unit_command command, FILE *out)
{
    const char *task = wire_task_name((int)command.task);
    struct phrase point = {""};
    if (!format_point(command.point, &point)) {
        return;
    }
    fprintf(out, "    bot_assert_commanded(moment, .unit = {%u}, .task = BOT_TASK_",
            command.unit.index);
    for (const char *c = is_c_identifier(task) ? task : "stop"; *c; c++) {
        fputc(*c >= 'a' ? *c - 'a' + 'A' : *c, out);
    }
    if (unit_command_has_point(&command)) {
        fprintf(out, ", .point = %s", point.text);
    }
    if (command.target.index) {
        fprintf(out, ", .target = {%u}", command.target.index);
    }
    if (*command.type) {
        fputs(", .type = ", out);
        write_c_literal(out, command.type);
    }
    if (command.count) {
        fprintf(out, ", .count = %d", command.count);
    }
    fputs(");\n", out);
}

static void write_moment(const struct extract *extract, FILE *out)
{
    const struct tick_cursor *cursor = &extract->cursor;
    bool has_units = extract->options->bot->def->units;
    const char *key;
    json_t *value;
    fputs("\n    // The states before: the bot's own, which is 0, and those of any units.\n", out);
    json_object_foreach(extract->before, key, value) {
        write_text_assertion("states", unit_of_key(key), join_texts(value, "name", " "), out);
    }
    write_last_reload(extract, out);
    write_sight(cursor->tick, !has_units, out);
    fputs("    bot_moment_decide(moment);\n\n", out);
    write_outcome(cursor, 0, out);
    json_object_foreach(json_object_get(cursor->tick, "minds"), key, value) {
        write_outcome(cursor, unit_of_key(key), out);
    }
    fputc('\n', out);
    const json_t *commands = json_object_get(cursor->tick, "unit_commands");
    if (has_units) {
        fprintf(out, "    ck_assert_uint_eq(moment->command_count, %zu);\n",
                json_array_size(commands));
    } else {
        write_orders(WIRE_SALVAGE(bot_orders, json_object_get(cursor->tick, "orders")), out);
    }
    FOR_EACH_ITEM(command, commands) {
        write_command(WIRE_SALVAGE(bot_unit_command, command), out);
    }
}

void extract_write_source(const struct extract *extract, FILE *out)
{
    fsm_time time = extract->cursor.time;
    bool has_machines = own_machine(extract, OF_BOT) || own_machine(extract, OF_UNITS);
    for (size_t i = 0; i < extract->period_count; i++) {
        has_machines |= extract->periods[i].recorded != NULL;
    }
    write_head(extract, has_machines, out);
    write_images(extract, false, out);
    // The time limit grows with the game that has to be played first.
    fprintf(out, "\nFSM_TEST_WITHIN(decides_as_recorded_at_%" PRIu64 "_ms, %.0f)\n{\n",
            (uint64_t)time / 1000, 20 + fabs(fsm_time_seconds(time)) / 10);
    write_set_up(extract, has_machines, out);
    write_moment(extract, out);
    fputs("\n    bot_moment_destroy(moment);\n", out);
    write_machines(extract, true, out);
    fprintf(out, "%s}\n", has_machines ? "    fsm_scxml_host_destroy(options.host);\n" : "");
    write_images(extract, true, out);
}
