#include "connectors/system/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool resolve_program(const char *candidate, char path[static PATH_MAX])
{
    struct stat info;
    return realpath(candidate, path) && access(path, X_OK) == 0 && stat(path, &info) == 0 &&
           S_ISREG(info.st_mode);
}

static bool search_folders(const char *folders, const char *name, char path[static PATH_MAX])
{
    while (folders && *folders) {
        int length = (int)strcspn(folders, ":");
        char candidate[PATH_MAX];
        snprintf(candidate, sizeof candidate, "%.*s/%s", length, folders, name);
        if (resolve_program(candidate, path)) {
            return true;
        }
        folders += length + (folders[length] == ':');
    }
    return false;
}

bool program_find(const char *name, char path[static PATH_MAX])
{
    return strchr(name, '/') ? resolve_program(name, path)
                             : search_folders(getenv("PATH"), name, path) ||
                                   search_folders("/usr/games", name, path);
}
