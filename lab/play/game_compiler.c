#include "lab/play/game_compiler.h"

#include "connectors/plugin_url.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bot_status game_compile(const char *home, const char *url, struct workshop *workshop,
                        const char **plugin_file, bot_error *error)
{
    *plugin_file = NULL;
    struct plugin_url parts;
    if (plugin_url_read(url, &parts, NULL) || !plugin_url_names_source(&parts)) {
        return BOT_OK;
    }
    char source[PATH_MAX]; // It is absolute, so that it cannot pass for an option.
    if (!realpath(parts.file, source)) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot open game %s: %s", parts.file,
                        strerror(errno));
    }
    bot_status status = workshop_open(workshop, error);
    struct compiler_command command = compiler_command(home, (char *[]){source}, 1, workshop);
    if (!status && !compiler_run(&command)) {
        return bot_fail(error, BOT_ERROR_FORMAT, "game %s does not compile", parts.file);
    }
    *plugin_file = workshop->plugin;
    return status;
}
