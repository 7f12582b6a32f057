// botwright inspect: a recording in the browser.
#include "bot/errors.h"
#include "cli/overwrite.h"
#include "lab/inspector/inspector.h"

#include <stdlib.h>

static const struct option_def options[] = {
    {"port", "N", "serve the page on this port of 127.0.0.1 (a free one)"},
    {"output", "FILE", "write the page and the recording as one HTML file, and do not serve", 'o'},
    FORCE_OPTION,
    {0},
};

static void warn(const char *text)
{
    fail("warning: %s", text);
}

static bool is_cancelled(void *user)
{
    (void)user;
    return is_interrupted();
}

static void add_layout(struct feed *feed, const bot_line *machine, size_t number)
{
    json_t *line =
        layout_line(machine->text, number, &(struct layout_options){.cancelled = is_cancelled});
    const char *failure = json_string_value(json_object_get(line, "error"));
    if (failure && !is_interrupted()) {
        warn(failure);
    }
    feed_add_json(feed, line);
}

static void add_flaw(struct feed *feed, const char *text)
{
    warn(text);
    feed_add_flaw(feed, text);
}

static void fill(struct feed *feed, bot_recording *recording)
{
    bot_line line;
    size_t machine_count = 0;
    bot_recording_skip_damage(recording);
    while (!is_interrupted() && bot_recording_next(recording, &line)) {
        if (!feed_add(feed, &line)) {
            warn("there is no room for the rest of the recording");
            return;
        }
        if (line.kind == BOT_LINE_MACHINE) {
            add_layout(feed, &line, machine_count++);
        }
    }
    bot_error flaw;
    if (feed_has_dropped(feed)) {
        add_flaw(feed, "the recording is too long to show whole, so its start is left out");
    }
    if (!is_interrupted() && bot_recording_flaw(recording, &flaw) != BOT_OK) {
        add_flaw(feed, flaw.message);
    }
}

static int serve(struct feed *feed, uint16_t port)
{
    struct control *control = control_create(CONTROL_RECORDED, false);
    struct inspector_server *server;
    bot_error error = {.message = "out of memory"};
    if (!control || inspector_server_create(feed, control, port, &server, &error) != BOT_OK) {
        control_destroy(control);
        return fail("%s", error.message);
    }
    puts(inspector_server_url(server));
    fflush(stdout);
    fputs("Open that in a browser; Ctrl-C stops serving it.\n", stderr);
    sleep_until(INT64_MAX);
    inspector_server_destroy(server);
    control_destroy(control);
    return EXIT_SUCCESS;
}

/// The caller destroys the feed in any case.
static bot_status read_feed(const char *path, struct feed **feed, bot_error *error)
{
    bot_recording *recording;
    bot_status status = bot_recording_open(path, &recording, error);
    if (status) {
        return status;
    }
    catch_interrupts();
    if ((*feed = feed_create(FEED_LIMIT))) {
        fill(*feed, recording);
    }
    bot_recording_close(recording);
    return !*feed ? out_of_memory(error)
           : is_interrupted()
               ? bot_fail(error, BOT_ERROR_CANCELLED, "cancelled while reading %s", path)
               : BOT_OK;
}

bot_status write_inspector_page(const char *recording, const char *path, bot_error *error)
{
    struct feed *feed = NULL;
    bot_status status = read_feed(recording, &feed, error);
    status = status ? status : page_save(feed, path, error);
    feed_destroy(feed);
    return status;
}

static int inspect_main(const struct arguments *arguments)
{
    uint16_t port = (uint16_t)option_integer(arguments, "port", 0, UINT16_MAX, 0);
    const char *output = option_text(arguments, "output");
    if (output && option_text(arguments, "port")) {
        usage_error(arguments->command, "give --port or -o, not both");
    }
    if (!overwrite_allowed_for_one(arguments, output, FILE_INSPECTOR_PAGE)) {
        return EXIT_USAGE;
    }
    const char *path = arguments->operands[0];
    bot_error error;
    if (output) {
        return write_inspector_page(path, output, &error) ? fail("%s", error.message)
                                                          : EXIT_SUCCESS;
    }
    struct feed *feed = NULL;
    int status = read_feed(path, &feed, &error) ? fail("%s", error.message) : serve(feed, port);
    feed_destroy(feed);
    return status;
}

const struct command inspect_command = {
    .name = "inspect",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Show a recording in the browser, or write it as one HTML file.",
    .example = "game.rec -o game.html",
    .options = options,
    .run = inspect_main,
};
