// botwright whatif: whether another decision would have been better.
#include "lab/whatif/whatif.h"

#include "cli/overwrite.h"
#include "cli/progress.h"
#include "cli/recording_operand.h"
#include "cli/runner.h"
#include "lab/play/game_compiler.h"
#include "lab/play/lineup.h"

#include <stdlib.h>
#include <string.h>

static const struct option_def options[] = {
    {"at", "S", "the moment, in game seconds: the change applies to the decision made then"},
    {"take", "TRANSITION", "take \"A -> B\" at that moment, whatever its conditions say"},
    OFF_OPTION,
    {"set", "KEY=VALUE", "tune a parameter or a limit from then on; may be repeated",
     .repeats = OPTION_LIST},
    {"futures", "N", "how many to play, each both with the change and without (100)"},
    {"seconds", "S", "how long each lasts (30)"},
    {"seed", "N", "for another set of futures (0)"},
    {"record", "FILE", "keep the game with one typical future of the changed bot"},
    {"record-unchanged", "FILE", "and with the same future of the bot as it was"},
    FORCE_OPTION,
    {"bot", "BOT", "where the recorded bot is now, if it has moved"},
    {"jobs", "N", "futures at a time (one a core)", 'j'},
    {"patience", "S", "processor time that one tick may take (5)"},
    GEM_OPTIONS,
    {"quiet", NULL, "show no progress", 'q'},
    {"json", NULL, "as JSON"},
    {0},
};

struct whatif {
    const struct arguments *arguments;
    const struct tick_cursor *recorded;
    json_t *lineup;
    struct question question;
    bot_setting settings[MAX_SETTINGS];
    const char **switched_off;
    struct whatif_seat seats[BOT_MAX_SEATS];
    struct bot_operand *bots; ///< By seat.
    struct compiled_bot copies[BOT_MAX_SEATS];
    struct workshop game_workshop;
    struct progress progress;
};

static void show_progress(int done, int total, void *progress)
{
    progress_show(progress, done, total, "");
}

static void read_question(struct whatif *whatif, const struct arguments *arguments)
{
    whatif->arguments = arguments;
    whatif->switched_off = option_list(arguments, "off");
    whatif->progress.is_quiet = option_text(arguments, "quiet");
    whatif->question = (struct question){
        .recording = arguments->operands[0],
        .seats = whatif->seats,
        .at = moment_option(arguments),
        .change = {whatif->settings, 0, whatif->switched_off, option_text(arguments, "take")},
        .length = FSM_SECONDS(option_number(arguments, "seconds", 0.05, MAX_GAME_SECONDS, 30)),
        .future_count = (int)option_integer(arguments, "futures", 2, MAX_FUTURES, 100),
        .seed = option_integer(arguments, "seed", 0, INT64_MAX, 0),
        .jobs = (int)option_integer(arguments, "jobs", 1, MAX_JOBS, count_cores()),
        .patience = FSM_SECONDS(
            option_number(arguments, "patience", 0.1, 86400, fsm_time_seconds(DEFAULT_PATIENCE))),
        .cancelled = is_interrupted,
        .progress = show_progress,
        .user = &whatif->progress,
    };
    option_settings(arguments, whatif->settings, &whatif->question.change.setting_count,
                    MAX_SETTINGS);
}

// Setting the game up as it was

static bool open_bot(struct whatif *whatif, size_t index, const json_t *seat)
{
    struct bot_operand *bot = &whatif->bots[index];
    const char *recording = whatif->question.recording;
    bool is_own = index == whatif->question.own;
    const char *moved = is_own ? option_text(whatif->arguments, "bot") : NULL;
    if (!bot_operand_open_seat(bot, whatif->arguments, seat, moved)) {
        return !fail(is_own && !moved ? "if the bot of %s has moved, say where it is with --bot"
                                      : "the game of %s cannot be set up again",
                     recording);
    }
    if (!is_own && *field_text(seat, "machine")) { // The recording has the own bot's machines.
        bot->machine_files[OF_BOT] = field_text(seat, "machine");
    }
    if (!bot_operand_read_machines(bot, whatif->arguments) ||
        (is_own && !(bot_operand_follow_recording(bot, whatif->arguments, recording) &&
                     bot_operand_follow_machines(bot)))) {
        return false;
    }
    bot->options.seed = whatif->question.game.seed;
    whatif->seats[index].player = (struct player_options){bot->loaded.def,
                                                          .name = whatif->seats[index].join.name,
                                                          index,
                                                          bot->options,
                                                          bot->replay.reloads,
                                                          bot->replay.reload_count};
    return true;
}

/// Two players of one plug-in would share its static variables, so all but the recorded one get
/// copies.
static bool copy_bot(struct whatif *whatif, size_t index)
{
    struct bot_operand *bot = &whatif->bots[index];
    bot_error error;
    whatif->seats[index].player.compiled = &whatif->copies[index];
    return !compiled_bot_take(&whatif->copies[index], home_folder(), &bot->loaded, bot->machines,
                              &error) ||
           !fail("%s", error.message);
}

static bool set_game_up(struct whatif *whatif)
{
    struct question *question = &whatif->question;
    const json_t *seats = json_object_get(whatif->lineup, "seats");
    question->url = field_text(whatif->recorded->header, "url");
    question->game = lineup_game(whatif->lineup);
    question->own = (size_t)whole_of(json_object_get(whatif->lineup, "recorded"));
    if (!*field_text(json_array_get(seats, question->own), "bot") ||
        json_array_size(seats) > BOT_MAX_SEATS) {
        return !fail(
            "%s does not say how to set its game up again. That takes a game on arena:MAP, "
            "openarena:MAP or plugin:FILE, recorded by `run` or `rematch` of Botwright 0.2 or "
            "later",
            question->recording);
    }
    bot_error error;
    if (game_compile(home_folder(), question->url, &whatif->game_workshop, &question->plugin_file,
                     &error)) {
        return !fail("%s", error.message);
    }
    whatif->bots = calloc(json_array_size(seats), sizeof *whatif->bots);
    bool ok = whatif->bots || !fail("out of memory");
    for (size_t i = 0; ok && i < json_array_size(seats); i++) {
        const json_t *seat = json_array_get(seats, i);
        question->seat_count++;
        whatif->seats[i].join = lineup_join(seat);
        whatif->seats[i].opponent =
            i == question->own ? NULL : json_string_value(json_object_get(seat, "opponent"));
        ok = whatif->seats[i].opponent ||
             (open_bot(whatif, i, seat) && (i == question->own || copy_bot(whatif, i)));
    }
    return ok;
}

// Asking

static const char *const record_options[ARMS] = {"record-unchanged", "record"};

static bool may_write(const struct whatif *whatif)
{
    struct overwrite_check check = {whatif->arguments};
    for (enum arm arm = 0; arm < ARMS; arm++) {
        check.outputs[arm] =
            (struct output){option_text(whatif->arguments, record_options[arm]), FILE_RECORDING};
    }
    overwrite_protect(&check, whatif->question.recording);
    overwrite_protect_game(&check, whatif->question.url);
    for (size_t i = 0; i < whatif->question.seat_count; i++) {
        overwrite_protect(&check, whatif->bots[i].machine_files[OF_BOT]);
        overwrite_protect_bot(&check, &whatif->bots[i].loaded);
    }
    return overwrite_allowed(&check);
}

static bot_status record_future(const struct whatif *whatif, int future, enum arm arm,
                                bot_error *error)
{
    const struct question *question = &whatif->question;
    const json_t *header = whatif->recorded->header;
    struct phrase change =
        whatif_describe_change(arm == WITH_CHANGE ? &question->change : &(bot_change){0});
    json_object_set_new(whatif->lineup, "future",
                        json_pack("{sf si ss}", "at", fsm_time_seconds(question->at), "number",
                                  future + 1, "change", change.text));
    bot_recorder_options recording = {
        .path = option_text(whatif->arguments, record_options[arm]),
        .source = field_text(header, "source"),
        .url = question->url,
        .name = field_text(header, "name"),
        .machine_file = field_text(header, "machine_file"),
        .game = json_dumps(whatif->lineup, JSON_COMPACT),
    };
    bot_status status = whatif_record(question, future, arm, &recording, error);
    free((char *)recording.game);
    return status;
}

static int ask(struct whatif *whatif, struct future *futures)
{
    const struct question *question = &whatif->question;
    bot_error error;
    catch_interrupts();
    bot_status status = whatif_check_past(question, &error);
    status = status ? status : whatif_play(question, futures, &error);
    progress_clear(&whatif->progress);
    if (status) {
        return fail("%s", error.message);
    }
    json_t *answer = whatif_answer(question, futures);
    int typical = whatif_typical_future(futures, question->future_count);
    for (enum arm arm = 0; arm < ARMS && !status; arm++) {
        if (option_text(whatif->arguments, record_options[arm]) &&
            !(status = record_future(whatif, typical, arm, &error))) {
            json_object_set_new(answer, "recorded_future", json_integer(typical + 1));
        }
    }
    release_output();
    if (option_text(whatif->arguments, "json")) {
        print_json(answer);
    } else {
        whatif_print(answer, stdout);
    }
    json_decref(answer);
    return status ? fail("%s", error.message) : EXIT_SUCCESS;
}

static struct whatif the_whatif; // It is large, and still in use when a usage error exits.

static int study(const struct arguments *arguments, struct tick_cursor *recorded)
{
    (void)arguments;
    struct whatif *whatif = &the_whatif;
    bot_error error;
    if (tick_cursor_find(recorded, whatif->question.at, NULL, NULL, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    whatif->question.at = recorded->time;
    whatif->recorded = recorded;
    whatif->lineup = json_object_get(recorded->header, "game");
    reserve_output(); // A bot may print.
    struct future *futures = calloc((size_t)whatif->question.future_count, sizeof *futures);
    int status = !futures               ? fail("out of memory")
                 : !set_game_up(whatif) ? EXIT_FAILED
                 : !may_write(whatif)   ? EXIT_USAGE
                                        : ask(whatif, futures);
    for (size_t i = 0; i < whatif->question.seat_count; i++) {
        compiled_bot_free(&whatif->copies[i]);
        bot_operand_close(&whatif->bots[i]);
    }
    subprocess_close(&whatif->game_workshop.folder);
    free(whatif->bots);
    free(futures);
    return status;
}

static int whatif_main(const struct arguments *arguments)
{
    read_question(&the_whatif, arguments);
    int status = study_recording(arguments, study);
    free(the_whatif.switched_off);
    return status;
}

const struct command whatif_command = {
    .name = "whatif",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Play a recorded game on from a moment, many times, with and without one change.",
    .example = "game.rec --at 41.2 --take \"attack -> retreat\"",
    .options = options,
    .run = whatif_main,
};
