// botwright new: a project to start from, copied from cli/template with its name filled in.
#include "base/array.h"
#include "bot/errors.h"
#include "cli/cli.h"
#include "lab/common/write_file.h"
#include "os/atomic_file.h"
#include "os/subprocess.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// What the template has in the places of the project's name, and of the way to call this command.
#define NAME_MARK "newbot"
#define COMMAND_MARK "@COMMAND@"
#define SUFFIX "_bot" // for a name that cannot stand alone

#define TEXT (const char *)(const unsigned char[])

static const struct template_file {
    const char *name;
    const char *text;
} template[] = {
    // clang-format off
    {NAME_MARK ".h", TEXT{
#include "cli/template/newbot.h.inc"
    0}},
    {NAME_MARK ".c", TEXT{
#include "cli/template/newbot.c.inc"
    0}},
    {NAME_MARK "_test.c", TEXT{
#include "cli/template/newbot_test.c.inc"
    0}},
    {"states.c", TEXT{
#include "cli/template/states.c.inc"
    0}},
    {"conditions.c", TEXT{
#include "cli/template/conditions.c.inc"
    0}},
    {"Makefile", TEXT{
#include "cli/template/Makefile.inc"
    0}},
    {"README.md", TEXT{
#include "cli/template/README.md.inc"
    0}},
    {".gitignore", TEXT{
#include "cli/template/gitignore.inc"
    0}},
    // clang-format on
};

enum {
    FILE_COUNT = COUNT_OF(template)
};

struct project {
    const char *folder;
    char name[BOT_NAME_SIZE];
};

// The name

/// Whether NAME.c would be taken for a test, be another of the files, or make one by make's rules.
static bool is_reserved(const char *name)
{
    const char *last_word = strrchr(name, '_');
    bool reserved = last_word && strcmp(last_word, "_test") == 0;
    for (size_t i = 0; i < FILE_COUNT; i++) {
        size_t length = strcspn(template[i].name, ".");
        reserved |= !strstr(template[i].name, NAME_MARK) && strlen(name) == length &&
                    strncmp(name, template[i].name, length) == 0;
    }
    return reserved;
}

/// Joins the words of a folder's name, so that it needs no quotes in C, make or the shell. It never
/// becomes an identifier, so it may be a keyword or begin with a digit.
static void choose_name(char name[BOT_NAME_SIZE], const char *folder_name)
{
    char text[BOT_NAME_SIZE - sizeof SUFFIX];
    bot_text_copy(text, sizeof text, folder_name);
    size_t length = 0;
    char joint = '\0';
    for (const char *at = text; *at; at++) {
        if (!isalnum((unsigned char)*at) && isascii(*at)) {
            joint = *at == '-' ? '-' : '_';
            continue;
        }
        if (joint && length) {
            name[length++] = joint;
        }
        name[length++] = *at;
        joint = '\0';
    }
    name[length] = '\0';
    snprintf(name + length, sizeof SUFFIX, "%s", !length ? "bot" : is_reserved(name) ? SUFFIX : "");
}

// The command

/// Whether `botwright` is this program for make, which runs in `folder`. PATH may be relative.
static bool is_on_path(const char *folder)
{
    int here = open(".", O_RDONLY | O_CLOEXEC);
    if (here < 0) {
        return false;
    }
    char path[PATH_MAX];
    bool is_found = chdir(folder) == 0 && program_find("botwright", path);
    bool is_back = fchdir(here) == 0;
    close(here);
    return is_found && is_back && is_same_file(path, "/proc/self/exe");
}

/// As a make variable that the shell will read as one word.
static void print_command(const struct project *project, FILE *out)
{
    if (is_on_path(project->folder)) {
        fputs("botwright", out);
        return;
    }
    for (const char *at = home_folder(); *at; at++) {
        bool is_plain = isalnum((unsigned char)*at) || !isascii(*at) || strchr("/._+-", *at);
        if (*at == '$' || *at == '#') {
            fputs(*at == '$' ? "\\$$" : "\\#", out);
        } else {
            fprintf(out, is_plain ? "%c" : "\\%c", *at);
        }
    }
    fputs("/botwright", out);
}

// The files

/// `prefix` as it is, and then `text` with its marks filled in. NULL when out of memory.
static char *fill_in(const struct project *project, const char *prefix, const char *text)
{
    char *result = NULL;
    size_t size;
    FILE *out = open_memstream(&result, &size);
    if (!out) {
        return NULL;
    }
    fputs(prefix, out);
    while (*text) {
        if (strncmp(text, NAME_MARK, strlen(NAME_MARK)) == 0) {
            fputs(project->name, out);
            text += strlen(NAME_MARK);
        } else if (strncmp(text, COMMAND_MARK, strlen(COMMAND_MARK)) == 0) {
            print_command(project, out);
            text += strlen(COMMAND_MARK);
        } else {
            putc(*text++, out);
        }
    }
    fclose(out);
    return result;
}

static bot_status write_atomic_file(const struct project *project, const struct template_file *file,
                                    struct atomic_file *atomic_file, bot_error *error)
{
    char prefix[PATH_MAX + 1];
    snprintf(prefix, sizeof prefix, "%s/", project->folder);
    char *path = fill_in(project, prefix, file->name);
    char *text = fill_in(project, "", file->text);
    bot_status status = BOT_OK;
    if (!path || !text) {
        status = out_of_memory(error);
    } else if (!atomic_file_open(atomic_file, path) ||
               !atomic_file_write(atomic_file, text, strlen(text))) {
        status = fail_to_write(path, error);
    }
    free(path);
    free(text);
    return status;
}

/// None takes its place until all are written.
static bot_status write_files(const struct project *project, bot_error *error)
{
    struct atomic_file files[FILE_COUNT] = {0};
    bot_status status = BOT_OK;
    for (size_t i = 0; i < FILE_COUNT && status == BOT_OK; i++) {
        status = write_atomic_file(project, &template[i], &files[i], error);
    }
    for (size_t i = 0; i < FILE_COUNT; i++) {
        if (status == BOT_OK && !atomic_file_commit(&files[i])) {
            status = fail_to_write(files[i].target, error);
        }
        atomic_file_close(&files[i]);
    }
    return status;
}

// The folder

/// Makes it and those above it, as far as that can be done. False leaves the cause in errno.
static bool make_folders(const char *folder)
{
    char path[PATH_MAX];
    for (size_t i = 1; i < strlen(folder) && i < sizeof path; i++) {
        if (folder[i] == '/') {
            snprintf(path, sizeof path, "%.*s", (int)i, folder);
            mkdir(path, 0777);
        }
    }
    return mkdir(folder, 0777) == 0 || errno == EEXIST;
}

/// A repository with nothing in it yet is no content.
static bool is_content(const char *name)
{
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && strcmp(name, ".git") != 0;
}

static bot_status claim_folder(const char *folder, bool is_forced, char real_path[PATH_MAX],
                               bot_error *error)
{
    DIR *entries = make_folders(folder) && realpath(folder, real_path) ? opendir(folder) : NULL;
    if (!entries) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot make the folder \"%s\": %s", folder,
                        strerror(errno));
    }
    const struct dirent *entry;
    while ((entry = readdir(entries)) && !is_content(entry->d_name)) {
    }
    bot_status status =
        entry && !is_forced
            ? bot_fail(error, BOT_ERROR_ARGUMENT,
                       "%s already holds %s; name a new or an empty folder, or give --force",
                       folder, entry->d_name)
            : BOT_OK;
    closedir(entries);
    return status;
}

static const struct option_def options[] = {
    {"force", NULL, "take a folder that is not empty, and replace any files of the same names"},
    {0},
};

static int new_main(const struct arguments *arguments)
{
    struct project project = {.folder = arguments->operands[0]};
    char real_path[PATH_MAX] = "/";
    bot_error error;
    if (claim_folder(project.folder, option_text(arguments, "force"), real_path, &error) !=
        BOT_OK) {
        return fail("%s", error.message);
    }
    choose_name(project.name, strrchr(real_path, '/') + 1);
    if (write_files(&project, &error) != BOT_OK) {
        return fail("%s", error.message);
    }
    fprintf(stderr, "Made the bot %s. In its folder, try `make test` and `make run`.\n",
            project.name);
    return EXIT_SUCCESS;
}

const struct command new_command = {
    .name = "new",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Start a bot project: a state, a condition, their tests and a Makefile.",
    .example = "sentry && make -C sentry test run",
    .options = options,
    .run = new_main,
};
