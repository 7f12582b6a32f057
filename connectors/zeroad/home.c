#include "connectors/zeroad/home.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOD_FOLDER ZA_HOME "/.local/share/0ad/mods/" ZA_MOD

static const char manifest[] =
    "{\"name\": \"" ZA_MOD "\", \"version\": \"1\", \"label\": \"Botwright\",\n"
    " \"description\": \"An empty field\", \"dependencies\": [\"0ad\"]}\n";

// A patch is 64 m wide.
static const char field[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<Scenario version=\"7\">\n"
    "<Terrain patches=\"4\" texture=\"aegean_grass_dirt_01\" priority=\"0\" height=\"16384\"/>\n"
    "<ScriptSettings><![CDATA[{\"Name\": \"Field\", \"VictoryConditions\": [],\n"
    "  \"PlayerData\": [{\"Civ\": \"athen\"}, {\"Civ\": \"athen\"}]}]]></ScriptSettings>\n"
    "<Entities/>\n"
    "</Scenario>\n";

static bool hand_over(const struct keeper *keeper, const char *path)
{
    return geteuid() != 0 || fchownat(keeper->folder, path, ZA_NOBODY, ZA_NOBODY, 0) == 0;
}

static bool make_parents(const struct keeper *keeper, const char *path)
{
    for (const char *end = strchr(path, '/'); end; end = strchr(end + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(end - path), path);
        if (mkdirat(keeper->folder, folder, 0700) == 0 ? !hand_over(keeper, folder)
                                                       : errno != EEXIST) {
            return false;
        }
    }
    return true;
}

static bool write_file(const struct keeper *keeper, const char *path, const char *text)
{
    FILE *file = make_parents(keeper, path) ? keeper_open_file(keeper, path, "w") : NULL;
    if (!file) {
        return false;
    }
    fputs(text, file);
    return fclose(file) == 0 && hand_over(keeper, path);
}

bot_status za_home_furnish(const struct keeper *keeper, bot_error *error)
{
    // The folder itself stays ours, and another user may pass through it only once we are done.
    if (!write_file(keeper, MOD_FOLDER "/mod.json", manifest) ||
        !write_file(keeper, MOD_FOLDER "/maps/scenarios/" ZA_FIELD_MAP ".xml", field) ||
        (geteuid() == 0 && fchmod(keeper->folder, 0711) != 0)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", keeper->path,
                        strerror(errno));
    }
    return BOT_OK;
}
