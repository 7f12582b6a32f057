// The bots and maps that an experiment's games were played with, as its results keep them.
#include "base/array.h"
#include "base/hash.h"
#include "bot/errors.h"
#include "lab/match/store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FILE_PREFIX "maps/"

/// The part of a bot with this number, and its name in the table.
static struct blob *bot_part(struct inputs *inputs, size_t number, char name[static BOT_NAME_SIZE])
{
    const char *file;
    struct blob *part = compiled_bot_part(&inputs->bots[number / COMPILED_BOT_PARTS],
                                          number % COMPILED_BOT_PARTS, &file);
    snprintf(name, BOT_NAME_SIZE, "bots/%zu/%s", number / COMPILED_BOT_PARTS + 1, file);
    return part;
}

const struct input_file *inputs_find_file(const struct inputs *inputs, const char *name)
{
    for (size_t i = 0; i < inputs->file_count; i++) {
        if (strcmp(inputs->files[i].name, name) == 0) {
            return &inputs->files[i];
        }
    }
    return NULL;
}

bot_status inputs_add_file(struct inputs *inputs, const char *name, struct blob content,
                           bot_error *error)
{
    bool has_room = ARRAY_RESERVE(inputs->files, inputs->file_capacity, inputs->file_count + 1);
    char *copy = has_room ? strdup(name) : NULL;
    if (!copy) {
        free(content.bytes);
        return out_of_memory(error);
    }
    inputs->files[inputs->file_count++] = (struct input_file){copy, content};
    return BOT_OK;
}

void inputs_free(struct inputs *inputs)
{
    for (size_t i = 0; i < MAX_ENTRANTS; i++) {
        compiled_bot_free(&inputs->bots[i]);
    }
    for (size_t i = 0; i < inputs->file_count; i++) {
        free(inputs->files[i].name);
        free(inputs->files[i].content.bytes);
    }
    free(inputs->files);
    *inputs = (struct inputs){0};
}

static void hash_of(const void *bytes, size_t size, char hash[static HASH_SIZE])
{
    snprintf(hash, HASH_SIZE, "%016" PRIx64, hash_bytes(HASH_START, bytes, size));
}

static bool write_input(sqlite3_stmt *row, const char *prefix, const char *name,
                        struct blob content)
{
    char hash[HASH_SIZE];
    hash_of(content.bytes, content.size, hash);
    sqlite3_bind_text(row, 1, sqlite3_mprintf("%s%s", prefix, name), -1, sqlite3_free);
    sqlite3_bind_text(row, 2, hash, -1, SQLITE_TRANSIENT);
    sqlite3_bind_blob64(row, 3, content.bytes, content.size, SQLITE_STATIC);
    sqlite3_step(row);
    return sqlite3_reset(row) == SQLITE_OK;
}

bool store_write_inputs(const struct store *store, const struct inputs *inputs)
{
    // The entrants of a sweep have one plug-in, which only the first row with its hash holds.
    sqlite3_stmt *row = NULL;
    bool is_written = !sqlite3_prepare_v2(
        store->db,
        "INSERT INTO inputs SELECT ?1, ?2, iif(?2 IN (SELECT hash FROM inputs), NULL, ?3)", -1,
        &row, NULL);
    for (size_t i = 0; is_written && i < (size_t)MAX_ENTRANTS * COMPILED_BOT_PARTS; i++) {
        char name[BOT_NAME_SIZE];
        const struct blob *part = bot_part((struct inputs *)inputs, i, name);
        is_written = !part->bytes || write_input(row, "", name, *part);
    }
    for (size_t i = 0; is_written && i < inputs->file_count; i++) {
        is_written = write_input(row, FILE_PREFIX, inputs->files[i].name, inputs->files[i].content);
    }
    sqlite3_finalize(row);
    return is_written;
}

bool store_has_inputs(const struct store *store)
{
    return store_number(store, "SELECT 1 FROM inputs", 0);
}

/// "FOLDER/NAME", of which neither leads anywhere else: a database may come from anyone.
static bool is_plain_name(const char *name)
{
    size_t folder = strspn(name, "0123456789abcdefghijklmnopqrstuvwxyz");
    const char *base = name + folder + 1;
    return folder > 0 && name[folder] == '/' && !strchr(base, '/') && base[strspn(base, ".")];
}

static bot_status read_input(const struct store *store, sqlite3_stmt *row, struct inputs *inputs,
                             bot_error *error)
{
    const char *name = store_text(row, 0);
    const void *bytes = sqlite3_column_blob(row, 2);
    size_t size = (size_t)sqlite3_column_bytes(row, 2);
    char hash[HASH_SIZE], part_name[BOT_NAME_SIZE];
    hash_of(bytes, size, hash);
    bool is_whole = strcmp(hash, store_text(row, 1)) == 0;
    for (size_t i = 0; is_whole && i < (size_t)MAX_ENTRANTS * COMPILED_BOT_PARTS; i++) {
        struct blob *part = bot_part(inputs, i, part_name);
        if (!part->bytes && strcmp(name, part_name) == 0) {
            return blob_copy(bytes, size, part, error);
        }
    }
    if (!is_whole || strncmp(name, FILE_PREFIX, strlen(FILE_PREFIX)) != 0 ||
        !is_plain_name(name + strlen(FILE_PREFIX))) {
        return bot_fail(error, BOT_ERROR_FORMAT, "%s: the input \"%.100s\" is damaged", store->path,
                        name);
    }
    struct blob content;
    bot_status status = blob_copy(bytes, size, &content, error);
    return status ? status : inputs_add_file(inputs, name + strlen(FILE_PREFIX), content, error);
}

bot_status store_read_inputs(const struct store *store, struct inputs *inputs, bot_error *error)
{
    if (!store_has_inputs(store)) {
        return BOT_OK;
    }
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(store->db,
                       "SELECT name, hash, (SELECT content FROM inputs WHERE hash = own.hash AND "
                       "content NOTNULL) FROM inputs own",
                       -1, &row, NULL);
    bot_status status = row ? BOT_OK : store_fail(store, error);
    for (int step; !status && (step = sqlite3_step(row)) != SQLITE_DONE;) {
        status =
            step == SQLITE_ROW ? read_input(store, row, inputs, error) : store_fail(store, error);
    }
    sqlite3_finalize(row);
    return status;
}
