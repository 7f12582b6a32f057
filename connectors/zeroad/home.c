#include "connectors/zeroad/home.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOD_FOLDER ZA_HOME "/.local/share/0ad/mods/" ZA_MOD

static const char manifest[] =
    "{\"name\": \"" ZA_MOD "\", \"version\": \"1\", \"label\": \"Botwright\",\n"
    " \"description\": \"A flat field\", \"dependencies\": [\"0ad\"]}\n";

#define FIELD_SIZE 256 // Four patches, in metres.
#define FIRST_ENTITY 100

static const char field_head[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<Scenario version=\"7\">\n"
    "<Terrain patches=\"4\" texture=\"aegean_grass_dirt_01\" priority=\"0\" height=\"16384\"/>\n"
    "<ScriptSettings><![CDATA[{\"Name\": \"Field\", \"VictoryConditions\": [],\n"
    "  \"PlayerData\": [{\"Civ\": \"athen\"}, {\"Civ\": \"athen\"}]}]]></ScriptSettings>\n"
    "<Entities>\n";

static bool hand_over(const struct subprocess *subprocess, const char *path)
{
    return geteuid() != 0 || fchownat(subprocess->folder, path, ZA_NOBODY, ZA_NOBODY, 0) == 0;
}

static bool make_parents(const struct subprocess *subprocess, const char *path)
{
    for (const char *end = strchr(path, '/'); end; end = strchr(end + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(end - path), path);
        if (mkdirat(subprocess->folder, folder, 0700) == 0 ? !hand_over(subprocess, folder)
                                                           : errno != EEXIST) {
            return false;
        }
    }
    return true;
}

/// Returns NULL on failure.
static FILE *create(const struct subprocess *subprocess, const char *path)
{
    FILE *file =
        make_parents(subprocess, path) ? subprocess_open_file(subprocess, path, "w") : NULL;
    if (file && !hand_over(subprocess, path)) {
        fclose(file);
        return NULL;
    }
    return file;
}

static bool write_manifest(const struct subprocess *subprocess)
{
    FILE *file = create(subprocess, MOD_FOLDER "/mod.json");
    if (file) {
        fputs(manifest, file);
    }
    return file && fclose(file) == 0;
}

/// Jansson writes a number with a point, whatever the locale.
static void write_entity(FILE *file, size_t number, const json_t *place)
{
    const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(10);
    fprintf(file, "<Entity uid=\"%zu\"><Template>%s</Template><Player>%d</Player><Position x=\"",
            number, json_string_value(json_array_get(place, 0)),
            (int)json_integer_value(json_array_get(place, 1)));
    json_dumpf(json_array_get(place, 2), file, flags);
    fputs("\" z=\"", file);
    json_dumpf(json_array_get(place, 3), file, flags);
    fputs("\"/><Orientation y=\"0\"/></Entity>\n", file);
}

static bool write_field(const struct subprocess *subprocess, const struct za_plan *plan)
{
    json_t *places = za_scenario_lay_out(plan->scenario, plan->player, plan->seed, FIELD_SIZE);
    FILE *file =
        places ? create(subprocess, MOD_FOLDER "/maps/scenarios/" ZA_FIELD_MAP ".xml") : NULL;
    if (file) {
        fputs(field_head, file);
        for (size_t i = 0; i < json_array_size(places); i++) {
            write_entity(file, FIRST_ENTITY + i, json_array_get(places, i));
        }
        fputs("</Entities>\n</Scenario>\n", file);
    }
    json_decref(places);
    return file && fclose(file) == 0;
}

/// The game hangs if its user may not pass through every folder above its home.
static bot_status check_way_in(const struct subprocess *subprocess, bot_error *error)
{
    char path[PATH_MAX];
    if (geteuid() != 0 || !realpath(subprocess->path, path)) {
        return BOT_OK;
    }
    for (char *end; (end = strrchr(path, '/')) && end > path;) {
        *end = '\0';
        struct stat folder;
        if (stat(path, &folder) == 0 && folder.st_uid != ZA_NOBODY && !(folder.st_mode & S_IXOTH)) {
            return bot_fail(error, BOT_ERROR_SYSTEM,
                            "0 A.D. is run as user %d, who may not enter %s; set TMPDIR to a "
                            "folder that is open to all",
                            ZA_NOBODY, path);
        }
    }
    return BOT_OK;
}

bot_status za_home_furnish(const struct subprocess *subprocess, const struct za_plan *plan,
                           bot_error *error)
{
    // The folder itself stays ours, and another user may pass through it only once we are done.
    if (!write_manifest(subprocess) || (plan->scenario && !write_field(subprocess, plan)) ||
        (geteuid() == 0 && fchmod(subprocess->folder, 0711) != 0)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", subprocess->path,
                        strerror(errno));
    }
    return check_way_in(subprocess, error);
}
