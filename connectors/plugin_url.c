#include "connectors/plugin_url.h"

#include "base/c_locale.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool is_plugin_url(const char *url)
{
    return c_strncasecmp(url, PLUGIN_SCHEME, strlen(PLUGIN_SCHEME)) == 0;
}

/// Zero if `text` begins with no file's path.
static size_t file_length(const char *text)
{
    for (const char *dot = text; (dot = strchr(dot, '.')); dot++) {
        size_t length = strcspn(dot, ":");
        if (length == (strncmp(dot, ".so", 3) == 0 ? 3 : dot[1] == 'c' ? 2 : 0)) {
            return (size_t)(dot - text) + length;
        }
    }
    return 0;
}

bot_status plugin_url_read(const char *url, struct plugin_url *parts, bot_error *error)
{
    *parts = (struct plugin_url){0};
    if (strlen(url) >= PATH_MAX) {
        return bot_fail(error, BOT_ERROR_ARGUMENT, "a URL can have at most %d bytes: %.40s...",
                        PATH_MAX - 1, url);
    }
    const char *rest = is_plugin_url(url) ? url + strlen(PLUGIN_SCHEME) : "";
    size_t length = file_length(rest);
    if (!length) {
        return bot_fail(error, BOT_ERROR_ARGUMENT,
                        "\"%s\" names no .c or .so file; write plugin:FILE or plugin:FILE:PLACE",
                        url);
    }
    memcpy(parts->file, rest, length);
    snprintf(parts->place, sizeof parts->place, "%s", rest + length + (rest[length] == ':'));
    return BOT_OK;
}

bool plugin_url_write(const struct plugin_url *parts, char url[static PATH_MAX])
{
    char whole[PATH_MAX];
    int length = snprintf(whole, sizeof whole, PLUGIN_SCHEME "%s%s%s", parts->file,
                          *parts->place ? ":" : "", parts->place);
    bool is_sound = length < PATH_MAX && file_length(parts->file) == strlen(parts->file);
    if (is_sound) {
        memcpy(url, whole, (size_t)length + 1);
    }
    return is_sound;
}

bool plugin_url_names_source(const struct plugin_url *parts)
{
    return strcmp(strrchr(parts->file, '.'), ".c") == 0;
}

bool plugin_url_place_is_file(const struct plugin_url *parts)
{
    struct stat info;
    return strpbrk(parts->place, "./") && stat(parts->place, &info) == 0 && S_ISREG(info.st_mode);
}

/// The file keeps its own name, since a link's target may have another ending.
static void resolve_folder(char path[static PATH_MAX])
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char given[PATH_MAX], folder[PATH_MAX];
    snprintf(given, sizeof given, "%.*s.", (int)(name - path), path);
    if (realpath(given, folder) &&
        snprintf(given, sizeof given, "%s/%s", folder[1] ? folder : "", name) < PATH_MAX) {
        memcpy(path, given, strlen(given) + 1);
    }
}

void plugin_url_make_absolute(char url[static PATH_MAX])
{
    struct plugin_url parts;
    if (plugin_url_read(url, &parts, NULL) == BOT_OK) {
        resolve_folder(parts.file);
        if (plugin_url_place_is_file(&parts)) {
            resolve_folder(parts.place);
        }
        plugin_url_write(&parts, url);
    }
}
