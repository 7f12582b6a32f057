// botwright import: a demo of OpenArena as a recording.
#include "lab/study/import.h"
#include "cli/overwrite.h"
#include "lab/common/json_fields.h"

#include <stdlib.h>

static const struct option_def options[] = {
    {"output", "FILE", "the recording to write", 'o'},
    {"view", "DEGREES", "how wide the player's view is taken to be (120, as a bot's)"},
    FORCE_OPTION,
    {0},
};

static int import_main(const struct arguments *arguments)
{
    struct import import = {
        .demo_name = arguments->operands[0],
        .path = option_required(arguments, "output", "-o FILE.rec"),
        .senses.field_of_view = (float)option_number(arguments, "view", 1, 360, 0),
        .cancelled = cancel_if_interrupted,
    };
    if (!overwrite_allowed_for_one(arguments, import.path, FILE_RECORDING)) {
        return EXIT_USAGE;
    }
    bot_error error;
    bot_status status = blob_read(import.demo_name, &import.demo, &error);
    catch_interrupts();
    status = status ? status : import_demo(&import, &error);
    free(import.demo.bytes);
    if (import.ticks && status != BOT_ERROR_SYSTEM) {
        show_line(stderr, "%s has %s on %s for %g s, in %ld ticks.", import.path, import.player,
                  import.map, fsm_time_seconds(import.time), import.ticks);
    }
    if (status == BOT_ERROR_CLOSED && import.ticks) {
        fail("warning: %s", error.message);
        return EXIT_SUCCESS;
    }
    return status ? fail("%s", error.message) : EXIT_SUCCESS;
}

const struct command import_command = {
    .name = "import",
    .operands = "DEMO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Turn a demo of OpenArena into a recording of what its player could know, and did.",
    .example = "ada.dm_71 -o ada.rec",
    .options = options,
    .run = import_main,
};
