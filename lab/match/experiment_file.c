// An experiment as people write it down. docs/experiments.md has the format.
#include "base/array.h"
#include "base/c_locale.h"
#include "base/utf8.h"
#include "bot/errors.h"
#include "connectors/plugin_url.h"
#include "fsm/formats/confusables.h"
#include "lab/common/json_fields.h"
#include "lab/match/experiment.h"
#include "lab/play/loader.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define BLANKS " \t"

/// An entrant whose lines are being read.
struct block {
    struct entrant entrant; ///< With no line if there is none.
    struct sweep sweeps[MAX_SWEEPS];
    size_t sweep_count;
    const char *ablations[MAX_ENTRANTS];
    size_t ablation_count;
};

struct reader {
    struct experiment *experiment;
    const char *path;
    int line;
    const char *key;
    unsigned seen; ///< A bit for each key.
    struct block block;
    bot_error *error;
};

#define REFUSE(reader, ...) bot_fail((reader)->error, BOT_ERROR_FORMAT, __VA_ARGS__)

// Values

/// Cuts off the next word, and moves past the blanks and any of `joints` after it.
static char *take_word(char **cursor, const char *joints)
{
    char *word = *cursor, *end = word;
    while (*end && !strchr(BLANKS, *end) && !strchr(joints, *end)) {
        end++;
    }
    *cursor = end + strspn(end, BLANKS);
    *cursor += **cursor && strchr(joints, **cursor);
    *cursor += strspn(*cursor, BLANKS);
    *end = '\0';
    return word;
}

static bot_status take_number(struct reader *reader, char **cursor, double *number)
{
    char *word = take_word(cursor, "");
    size_t length = strlen(word);
    if (length > 1 && word[length - 1] == ',') { // As in a list. One within may be a decimal comma.
        word[length - 1] = '\0';
    }
    return parse_number(word, number) && isfinite(*number)
               ? BOT_OK
               : REFUSE(reader, "%s needs a number such as 2 or 0.5, not \"%s\"", reader->key,
                        word);
}

static bot_status expect_end(struct reader *reader, const char *rest)
{
    return *rest ? REFUSE(reader, "unexpected \"%s\" in a line of %s", rest, reader->key) : BOT_OK;
}

static bot_status read_real(struct reader *reader, char *text, double most, double *number)
{
    if (take_number(reader, &text, number) || expect_end(reader, text)) {
        return BOT_ERROR_FORMAT;
    }
    return *number >= 0.01 && *number <= most
               ? BOT_OK
               : REFUSE(reader, "%s must be from 0.01 to %g", reader->key, most);
}

static bot_status read_whole(struct reader *reader, const char *text, int64_t least, int64_t most,
                             int64_t *number)
{
    errno = 0;
    *number = strtoll(text, NULL, 10);
    return !text[strspn(text, "0123456789")] && !errno && *number >= least && *number <= most
               ? BOT_OK
               : REFUSE(reader, "%s takes a whole number from %lld to %lld, not \"%s\"",
                        reader->key, (long long)least, (long long)most, text);
}

/// How much of the experiment's path is its folder, with the slash.
static int folder_length(const struct reader *reader)
{
    const char *slash = strrchr(reader->path, '/');
    return slash ? (int)(slash + 1 - reader->path) : 0;
}

/// A path counts from the experiment's folder. A bare word is a path only if it leads somewhere.
static bot_status read_path(struct reader *reader, const char *prefix, const char *text,
                            bool may_be_word, char field[static PATH_MAX])
{
    int folder = *text != '/' ? folder_length(reader) : 0;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%.*s%s", prefix, folder, reader->path, text);
    if (may_be_word && !strpbrk(text, "./") &&
        (!*text || access(path + strlen(prefix), F_OK) != 0)) {
        snprintf(path, sizeof path, "%s%s", prefix, text);
    }
    return experiment_copy(field, PATH_MAX, path, "a path", reader->error);
}

// The experiment's own lines

static bot_status read_version(struct reader *reader, char *text)
{
    int64_t version;
    bot_status status = read_whole(reader, text, 1, INT_MAX, &version);
    return status || version <= EXPERIMENT_FILE_VERSION
               ? status
               : REFUSE(
                     reader,
                     "this is an experiment of version %s, and this release reads up to version %d",
                     text, EXPERIMENT_FILE_VERSION);
}

static bot_status read_title(struct reader *reader, char *text)
{
    return experiment_copy(reader->experiment->title, BOT_TEXT_SIZE, text, "the title",
                           reader->error);
}

static bot_status read_against(struct reader *reader, char *text)
{
    return experiment_copy(reader->experiment->against, ENTRANT_NAME_SIZE, text, "a name",
                           reader->error);
}

static bot_status read_plugin(struct reader *reader, const char *text)
{
    struct plugin_url given, found;
    char url[PATH_MAX];
    bot_status status = plugin_url_read(text, &given, reader->error);
    status = status ? status : read_path(reader, "", given.file, false, found.file);
    status = status ? status : read_path(reader, "", given.place, false, found.place);
    if (status) {
        return status;
    }
    if (!strpbrk(given.place, "./") || !plugin_url_place_is_file(&found)) {
        memcpy(found.place, given.place, PATH_MAX);
    }
    return plugin_url_write(&found, url)
               ? experiment_add_server(reader->experiment, url, reader->error)
               : REFUSE(reader, "no URL can name %s", found.file);
}

static bot_status read_server(struct reader *reader, char *text)
{
    if (is_plugin_url(text)) {
        return read_plugin(reader, text);
    }
    static const char arena[] = "arena:";
    char url[PATH_MAX];
    bool is_arena = strncasecmp(text, arena, strlen(arena)) == 0;
    bot_status status =
        is_arena ? read_path(reader, arena, text + strlen(arena), true, url) : BOT_OK;
    return status ? status
                  : experiment_add_server(reader->experiment, is_arena ? url : text, reader->error);
}

static bot_status read_mode(struct reader *reader, char *text)
{
    for (bot_mode mode = BOT_MODE_DEATHMATCH; mode <= BOT_MODE_CAPTURE_THE_FLAG; mode++) {
        if (strcasecmp(text, experiment_mode_name(mode)) == 0) {
            reader->experiment->mode = mode;
            return BOT_OK;
        }
    }
    return REFUSE(reader, "the mode is dm, tdm or ctf, not \"%s\"", text);
}

static bot_status read_games(struct reader *reader, char *text)
{
    return read_whole(reader, text, 1, MAX_GAMES, &reader->experiment->games);
}

static bot_status read_seed(struct reader *reader, char *text)
{
    int64_t seed;
    bot_status status = read_whole(reader, text, 0, INT64_MAX, &seed);
    reader->experiment->seed = (uint64_t)seed;
    return status;
}

static bot_status read_team_size(struct reader *reader, char *text)
{
    int64_t size;
    bot_status status = read_whole(reader, text, 1, MAX_TEAM_SIZE, &size);
    reader->experiment->team_size = status ? 0 : (int)size;
    return status;
}

static bot_status read_score_limit(struct reader *reader, char *text)
{
    int64_t limit;
    bot_status status = read_whole(reader, text, 1, MAX_SCORE_LIMIT, &limit);
    reader->experiment->score_limit = status ? 0 : (int)limit;
    return status;
}

static bot_status read_seconds(struct reader *reader, char *text)
{
    double seconds;
    bot_status status = read_real(reader, text, MAX_GAME_SECONDS, &seconds);
    reader->experiment->time_limit = status ? 0 : FSM_SECONDS(seconds);
    return status;
}

static bot_status read_speed(struct reader *reader, char *text)
{
    return read_real(reader, text, 100000, &reader->experiment->speed);
}

static bot_status read_sprt(struct reader *reader, char *text)
{
    struct sprt *sprt = &reader->experiment->sprt;
    reader->experiment->has_sprt = true;
    *sprt = SPRT_DEFAULT;
    if ((*text &&
         (take_number(reader, &text, &sprt->elo0) || take_number(reader, &text, &sprt->elo1))) ||
        (*text &&
         (take_number(reader, &text, &sprt->alpha) || take_number(reader, &text, &sprt->beta))) ||
        expect_end(reader, text)) {
        return BOT_ERROR_FORMAT;
    }
    return sprt_check(sprt, reader->error);
}

static bot_status read_free_for_all(struct reader *reader, char *text)
{
    int64_t seats;
    bot_status status = read_whole(reader, text, 3, MAX_SIDES, &seats);
    reader->experiment->free_for_all = status ? 0 : (int)seats;
    return status;
}

static bot_status read_confine(struct reader *reader, char *text)
{
    reader->experiment->is_confined = true;
    return expect_end(reader, text);
}

static bot_status read_limit(struct reader *reader, char *text)
{
    const char *word = take_word(&text, "=:");
    struct phrase name = {""};
    phrase_add(&name, "%s%s", bot_setting_is_limit(word) ? "" : "limit.", word);
    double value;
    size_t earlier = reader->experiment->limit_count;
    if (take_number(reader, &text, &value) || expect_end(reader, text) ||
        experiment_set_limit(reader->experiment, name.text, value, reader->error)) {
        return BOT_ERROR_FORMAT;
    }
    return reader->experiment->limit_count > earlier
               ? BOT_OK
               : REFUSE(reader, "%s is given twice", name.text);
}

// Entrants

static bot_status add_ablated(struct reader *reader, const char *transitions)
{
    const struct block *block = &reader->block;
    struct entrant entrant = block->entrant;
    if (*entrant.name) {
        struct phrase name = {""};
        phrase_add(&name, "%s without %s", entrant.name, transitions);
        bot_text_copy(entrant.name, sizeof entrant.name, name.text);
    }
    bot_status status = entrant_switch_off(&entrant, transitions, reader->error);
    return status ? status
                  : experiment_add(reader->experiment, &entrant, block->sweeps, block->sweep_count,
                                   reader->error);
}

static bot_status end_block(struct reader *reader)
{
    struct block *block = &reader->block;
    bot_status status = block->entrant.line
                            ? experiment_add(reader->experiment, &block->entrant, block->sweeps,
                                             block->sweep_count, reader->error)
                            : BOT_OK;
    for (size_t i = 0; i < block->ablation_count && !status; i++) {
        status = add_ablated(reader, block->ablations[i]);
    }
    reader->line = status ? block->entrant.line : reader->line;
    memset(block, 0, sizeof *block);
    return status;
}

static bot_status read_bot(struct reader *reader, char *text)
{
    bot_status status = end_block(reader);
    reader->block.entrant.line = reader->line;
    char *bot = reader->block.entrant.bot, folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", folder_length(reader), reader->path);
    if (!status && !strpbrk(text, "./")) {
        status = experiment_copy(bot, PATH_MAX, text, "a path", reader->error);
        bot_files_prefer_own(folder, bot);
        return status;
    }
    return status ? status : read_path(reader, "", text, false, bot);
}

static bot_status read_opponent(struct reader *reader, char *text)
{
    bot_status status = end_block(reader);
    reader->block.entrant.line = reader->line;
    return status ? status
                  : experiment_copy(reader->block.entrant.opponent, BOT_NAME_SIZE, text,
                                    "an opponent", reader->error);
}

static bot_status read_name(struct reader *reader, char *text)
{
    return experiment_copy(reader->block.entrant.name, ENTRANT_NAME_SIZE, text, "a name",
                           reader->error);
}

static bot_status read_machine(struct reader *reader, char *text)
{
    return read_path(reader, "", text, false, reader->block.entrant.machine);
}

static bot_status read_set(struct reader *reader, char *text)
{
    const char *name = take_word(&text, "=:");
    double value;
    return take_number(reader, &text, &value) || expect_end(reader, text)
               ? BOT_ERROR_FORMAT
               : entrant_set(&reader->block.entrant, name, value, reader->error);
}

static bot_status read_sweep(struct reader *reader, char *text)
{
    struct sweep sweep = {0};
    bot_status status = experiment_copy(sweep.name, sizeof sweep.name, take_word(&text, "=:"),
                                        "a parameter's name", reader->error);
    do {
        status = status ? status
                 : sweep.count == MAX_ENTRANTS
                     ? REFUSE(reader, "a sweep has at most %d values", MAX_ENTRANTS)
                     : take_number(reader, &text, &sweep.values[sweep.count++]);
    } while (*text && !status);
    if (!status && reader->block.sweep_count == MAX_SWEEPS) {
        return REFUSE(reader, "at most %d parameters can be swept at once", MAX_SWEEPS);
    }
    if (!status) {
        reader->block.sweeps[reader->block.sweep_count++] = sweep;
    }
    return status;
}

static bot_status read_off(struct reader *reader, char *text)
{
    return entrant_switch_off(&reader->block.entrant, text, reader->error);
}

static bot_status read_ablate(struct reader *reader, char *text)
{
    if (reader->block.ablation_count == MAX_ENTRANTS) {
        return REFUSE(reader, "an experiment can have at most %d entrants", MAX_ENTRANTS);
    }
    reader->block.ablations[reader->block.ablation_count++] = text;
    return BOT_OK;
}

// Lines

static const struct key {
    const char *word;
    bot_status (*read)(struct reader *reader, char *text);
    enum {
        ONCE,
        OFTEN,
        OF_ENTRANT
    } use;
} keys[] = {
    {"version", read_version},
    {"title", read_title},
    {"server", read_server, OFTEN},
    {"mode", read_mode},
    {"team-size", read_team_size},
    {"games", read_games},
    {"seconds", read_seconds},
    {"score-limit", read_score_limit},
    {"seed", read_seed},
    {"speed", read_speed},
    {"against", read_against},
    {"sprt", read_sprt},
    {"free-for-all", read_free_for_all},
    {"confine", read_confine},
    {"limit", read_limit, OFTEN},
    {"bot", read_bot, OFTEN},
    {"opponent", read_opponent, OFTEN},
    {"name", read_name, OF_ENTRANT},
    {"machine", read_machine, OF_ENTRANT},
    {"set", read_set, OF_ENTRANT},
    {"sweep", read_sweep, OF_ENTRANT},
    {"off", read_off, OF_ENTRANT},
    {"ablate", read_ablate, OF_ENTRANT},
};

static bot_status refuse_key(struct reader *reader)
{
    struct phrase known = {""};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        phrase_add(&known, "%s%s", i ? ", " : "", keys[i].word);
    }
    return REFUSE(reader, "unknown word \"%.40s\"; a line begins with one of %s", reader->key,
                  known.text);
}

/// Takes off a comment, and the blanks around what is left. "#2" is part of a name.
static char *trim(char *line)
{
    line += strspn(line, BLANKS);
    char *end = line;
    while (*end && !(*end == '#' && (end == line || (strchr(BLANKS, end[-1]) &&
                                                     !isdigit((unsigned char)end[1]))))) {
        end++;
    }
    while (end > line && strchr(BLANKS, end[-1])) {
        end--;
    }
    *end = '\0';
    return line;
}

static char *unquote(char *text)
{
    size_t length = strlen(text);
    if (length < 2 || !strchr("\"'", *text) || text[length - 1] != *text) {
        return text;
    }
    text[length - 1] = '\0';
    return text + 1;
}

static bot_status read_line(struct reader *reader, char *line)
{
    reader->key = take_word(&line, "=:");
    line = unquote(line);
    for (unsigned i = 0; i < COUNT_OF(keys); i++) {
        if (strcasecmp(reader->key, keys[i].word) != 0) {
            continue;
        }
        bool is_repeated = reader->seen & 1U << i;
        reader->seen |= 1U << i;
        return keys[i].use == ONCE && is_repeated
                   ? REFUSE(reader, "%s is given twice", keys[i].word)
               : keys[i].use == OF_ENTRANT && !reader->block.entrant.line
                   ? REFUSE(reader, "%s must come after the line of its bot", keys[i].word)
               : !*line && keys[i].read != read_sprt && keys[i].read != read_confine
                   ? REFUSE(reader, "%s needs a value", keys[i].word)
                   : keys[i].read(reader, line);
    }
    return refuse_key(reader);
}

static bot_status read_lines(struct reader *reader, char *text)
{
    bot_status status = BOT_OK;
    const char *hint = "";
    text += utf8_mark_length(text, SIZE_MAX);
    while (*text && !status) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        reader->line++;
        line = trim(line);
        const char *lookalike = lookalike_hint(line, strlen(line));
        status = *line ? read_line(reader, line) : BOT_OK;
        hint = status ? lookalike : "";
    }
    status = status ? status : end_block(reader);
    if (!status && !reader->experiment->entrant_count) {
        status = REFUSE(reader, "the experiment has no entrant; add a line such as \"bot guard\"");
    }
    return status ? bot_fail(reader->error, BOT_ERROR_FORMAT, "%s:%d: %s%s", reader->path,
                             reader->line ? reader->line : 1, reader->error->message, hint)
                  : BOT_OK;
}

static bot_status read_text(const char *path, char *text, bot_error *error)
{
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(text, 1, MAX_EXPERIMENT_FILE + 1, file) : 0;
    bot_status status = BOT_OK;
    if (!file || ferror(file)) {
        status = bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot read %s: %s", path, strerror(errno));
    } else if (size > MAX_EXPERIMENT_FILE) {
        status =
            bot_fail(error, BOT_ERROR_FORMAT, "%s: an experiment can have at most 256 KiB", path);
    } else if (strlen(text) != size) {
        status =
            bot_fail(error, BOT_ERROR_FORMAT,
                     "%s is no experiment in plain text; if it is UTF-16, save it as UTF-8", path);
    }
    if (file) {
        fclose(file);
    }
    return status;
}

bot_status experiment_read_file(struct experiment *experiment, const char *path, bot_error *error)
{
    char *text = calloc(1, MAX_EXPERIMENT_FILE + 2);
    if (!text) {
        return out_of_memory(error);
    }
    bot_error fault;
    experiment->file = path;
    struct reader reader = {experiment, path, .error = &fault};
    bot_status status = read_text(path, text, &fault);
    status = status ? status : read_lines(&reader, text);
    free(text);
    return status ? bot_fail(error, status, "%s", fault.message) : BOT_OK;
}
