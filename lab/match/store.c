// The results of one experiment, in SQLite.
#define _GNU_SOURCE // NOLINT: for F_OFD_SETLK
#include "lab/match/store.h"

#include "base/array.h"
#include "bot/errors.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define APPLICATION_ID 1113018964 // "BWRT"
#define BUSY_MS 10000

#define OF_A_SIDE "game INTEGER NOT NULL, side INTEGER NOT NULL, "

#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

bool store_is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    struct stat info;
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rb") : NULL;
    bool is_read = file && fread(start, sizeof start, 1, file) == 1;
    if (file) {
        fclose(file);
    }
    return is_read && memcmp(start, magic, sizeof magic) == 0;
}

bot_status store_fail(const struct store *store, bot_error *error)
{
    int code = sqlite3_errcode(store->db);
    int cause = sqlite3_system_errno(store->db);
    if (cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN)) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "%s: %s: %s", store->path,
                        sqlite3_errmsg(store->db), strerror(cause));
    }
    bool is_damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
    return bot_fail(error, is_damaged ? BOT_ERROR_FORMAT : BOT_ERROR_SYSTEM, "%s: %s%s",
                    store->path, is_damaged ? "these are no sound results of a match: " : "",
                    sqlite3_errmsg(store->db));
}

bot_status store_run(const struct store *store, const char *sql, bot_error *error)
{
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) ? store_fail(store, error) : BOT_OK;
}

bot_status store_commit(const struct store *store, bool is_written, bot_error *error)
{
    if (is_written && !store_run(store, "COMMIT", NULL)) {
        return BOT_OK;
    }
    bot_status status = store_fail(store, error);
    store_run(store, "ROLLBACK", NULL);
    return status;
}

int64_t store_number(const struct store *store, const char *sql, int64_t argument)
{
    sqlite3_stmt *query = NULL;
    sqlite3_prepare_v2(store->db, sql, -1, &query, NULL);
    if (sqlite3_bind_parameter_count(query)) {
        sqlite3_bind_int64(query, 1, argument);
    }
    int64_t number =
        query && sqlite3_step(query) == SQLITE_ROW ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_finalize(query);
    return number;
}

const char *store_text(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

static bot_status check_format(struct store *store, bot_error *error)
{
    bot_status status = store_run(store, "SELECT count(*) FROM sqlite_schema", error);
    int64_t version = store_number(store, "PRAGMA user_version", 0);
    int64_t application = store_number(store, "PRAGMA application_id", 0);
    store->was_new = store->is_new =
        !status && !application && !store_number(store, "SELECT 1 FROM sqlite_schema", 0);
    if (status != BOT_OK || store->is_new) {
        return status;
    }
    if (application != APPLICATION_ID) {
        return bot_fail(error, BOT_ERROR_FORMAT, "%s is a database, but not of a match's results",
                        store->path);
    }
    return version >= 1 && version <= RESULTS_VERSION
               ? BOT_OK
               : bot_fail(
                     error, BOT_ERROR_FORMAT,
                     "%s holds results of version %lld, and this release reads up to version %d",
                     store->path, (long long)version, RESULTS_VERSION);
}

static bot_status connect_to(struct store *store, bot_error *error)
{
    // To SQLite some names, such as ":memory:" and "file:...", are not those of files.
    char path[PATH_MAX + 2];
    snprintf(path, sizeof path, "%s%s", *store->path == '/' ? "" : "./", store->path);
    // A reader too may have to finish what a killed writer left half done.
    if (sqlite3_open_v2(path, &store->db, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK) {
        return store_fail(store, error);
    }
    sqlite3_busy_timeout(store->db, BUSY_MS);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_exec(store->db, "PRAGMA cache_size = -256", NULL, NULL, NULL);
    return check_format(store, error);
}

/// `kind` is "" or "TEMP".
static bot_status make_missing_tables(const struct store *store, const char *kind, bot_error *error)
{
    // Those that earlier results may lack.
    static const struct {
        const char *name, *columns, *key;
    } tables[] = {
        {"measures", OF_A_SIDE "name TEXT NOT NULL, value REAL NOT NULL", "game, side, name"},
        {"forfeits",
         OF_A_SIDE "cause TEXT NOT NULL, signal INTEGER, seconds REAL NOT NULL, state TEXT, "
                   "hook TEXT, message TEXT NOT NULL",
         "game, side"},
        {"output", OF_A_SIDE "text TEXT NOT NULL", "game, side"},
        {"set_aside", "name TEXT NOT NULL, bot TEXT NOT NULL, errors TEXT NOT NULL", "name"},
    };
    bot_status status = BOT_OK;
    for (size_t i = 0; i < COUNT_OF(tables) && !status; i++) {
        if (sqlite3_table_column_metadata(store->db, NULL, tables[i].name, NULL, NULL, NULL, NULL,
                                          NULL, NULL)) {
            char sql[512];
            snprintf(sql, sizeof sql, "CREATE %s TABLE %s (%s, PRIMARY KEY (%s)) WITHOUT ROWID",
                     kind, tables[i].name, tables[i].columns, tables[i].key);
            status = store_run(store, sql, error);
        }
    }
    return status;
}

bot_status store_open(struct store *store, const char *path, bot_error *error)
{
    *store = (struct store){.path = path, .lock = -1};
    if (access(path, R_OK) != 0) {
        return bot_fail(error, BOT_ERROR_NOT_FOUND, "cannot read %s: %s", path, strerror(errno));
    }
    bot_status status = store_is_database(path) ? connect_to(store, error) : BOT_OK;
    if (!status && (!store->db || store->is_new)) {
        return bot_fail(error, BOT_ERROR_FORMAT, "%s holds no results of a match", path);
    }
    return status ? status : make_missing_tables(store, "TEMP", error);
}

bool store_is_confined(const char *path)
{
    struct store store;
    bool is_confined = !store_open(&store, path, NULL) &&
                       store_number(&store, "SELECT definition ->> 'confined' FROM experiment", 0);
    store_close(&store);
    return is_confined;
}

/// Keeps other writers out. The lock is on a byte that SQLite never locks, and belongs to an open
/// file description, so that SQLite's closing of its own descriptors does not release it.
static bot_status take_lock(struct store *store, bot_error *error)
{
    struct stat info;
    store->lock = open(store->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (store->lock < 0 || fstat(store->lock, &info) != 0) {
        return bot_fail(error, BOT_ERROR_SYSTEM, "cannot write %s: %s", store->path,
                        strerror(errno));
    }
    if (!S_ISREG(info.st_mode) || (info.st_size && !store_is_database(store->path))) {
        return bot_fail(error, BOT_ERROR_FORMAT,
                        "%s is there already, and holds no results of a match; name another file",
                        store->path);
    }
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};
    if (fcntl(store->lock, F_OFD_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES)) {
        return bot_fail(error, BOT_ERROR_REFUSED, "another botwright is writing to %s",
                        store->path);
    }
    return BOT_OK;
}

bot_status store_open_to_write(struct store *store, const char *path, bot_error *error)
{
    *store = (struct store){.path = path};
    bot_status status = take_lock(store, error);
    status = status ? status : connect_to(store, error);
    if (status != BOT_OK && store->lock >= 0) {
        sqlite3_close(store->db);
        close(store->lock);
        *store = (struct store){.path = path, .lock = -1};
    }
    // With a write-ahead log a game costs no wait for the disk, and still survives kill -9.
    return status
               ? status
               : store_run(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL", error);
}

void store_disown(struct store *store)
{
    store->is_new = store->was_new && !store_number(store, "SELECT 1 FROM games", 0);
}

void store_close(struct store *store)
{
    sqlite3_finalize(store->add_game);
    sqlite3_finalize(store->add_side);
    sqlite3_finalize(store->add_state);
    sqlite3_finalize(store->add_measure);
    sqlite3_finalize(store->add_forfeit);
    sqlite3_finalize(store->add_output);
    sqlite3_finalize(store->find_game);
    if (store->db && store->lock >= 0) {
        // At rest it is one file, which can be copied, and read where nothing can be written.
        sqlite3_busy_timeout(store->db, 100);
        sqlite3_exec(store->db, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
    }
    sqlite3_close(store->db);
    if (store->path && store->lock >= 0) {
        if (store->is_new) {
            unlink(store->path);
        }
        close(store->lock);
    }
    *store = (struct store){.lock = -1};
}

bot_status store_make_tables(const struct store *store, bot_error *error)
{
    // clang-format off
    bot_status status = store_run(store,
        "PRAGMA application_id = " TEXT(APPLICATION_ID) ";"
        "PRAGMA user_version = " TEXT(RESULTS_VERSION) ";"
        "CREATE TABLE experiment (definition TEXT NOT NULL, version TEXT NOT NULL,"
        " maps TEXT NOT NULL);"
        "CREATE TABLE bots (bot INTEGER PRIMARY KEY, name TEXT NOT NULL, hash TEXT NOT NULL,"
        " parameters TEXT NOT NULL);"
        "CREATE TABLE games (game INTEGER PRIMARY KEY, pair INTEGER NOT NULL, seed INTEGER NOT NULL,"
        " server TEXT NOT NULL, seconds REAL NOT NULL, forfeit TEXT, signal INTEGER);"
        "CREATE TABLE sides (game INTEGER NOT NULL, side INTEGER NOT NULL, bot INTEGER NOT NULL,"
        " points REAL NOT NULL, score INTEGER, kills INTEGER, deaths INTEGER, damage_taken INTEGER,"
        " pickups INTEGER, PRIMARY KEY (game, side)) WITHOUT ROWID;"
        "CREATE TABLE states (game INTEGER NOT NULL, side INTEGER NOT NULL, place INTEGER NOT NULL,"
        " state TEXT NOT NULL, of_units INTEGER NOT NULL, depth INTEGER NOT NULL,"
        " entries INTEGER NOT NULL, seconds REAL NOT NULL, kills INTEGER, deaths INTEGER,"
        " damage_taken INTEGER, PRIMARY KEY (game, side, place)) WITHOUT ROWID;"
        "CREATE TABLE inputs (name TEXT PRIMARY KEY, hash TEXT NOT NULL, content BLOB);",
        error);
    // clang-format on
    return status ? status : store_upgrade(store, error);
}

bot_status store_upgrade(const struct store *store, bot_error *error)
{
    return make_missing_tables(store, "", error);
}

const char *const store_detail_tables[] = {"states", "measures", "forfeits",
                                           "output", "sides",    NULL};

bot_status store_delete_games(const struct store *store, const char *which, bot_error *error)
{
    sqlite3_str *sql = sqlite3_str_new(store->db);
    sqlite3_str_appendf(sql, "SAVEPOINT deleting; DELETE FROM games WHERE %s;", which);
    for (const char *const *table = store_detail_tables; *table; table++) {
        sqlite3_str_appendf(sql, "DELETE FROM %s WHERE game NOT IN (SELECT game FROM games);",
                            *table);
    }
    sqlite3_str_appendall(sql, "RELEASE deleting");
    char *text = sqlite3_str_finish(sql);
    bot_status status = text ? store_run(store, text, error) : out_of_memory(error);
    sqlite3_free(text);
    return status;
}

static bool prepare(const struct store *store, sqlite3_stmt **statement, const char *sql)
{
    if (!*statement) {
        sqlite3_prepare_v2(store->db, sql, -1, statement, NULL);
    }
    return *statement;
}

bool store_has_game(struct store *store, int64_t game)
{
    if (!prepare(store, &store->find_game, "SELECT 1 FROM games WHERE game = ?")) {
        return false;
    }
    sqlite3_bind_int64(store->find_game, 1, game);
    bool is_there = sqlite3_step(store->find_game) == SQLITE_ROW;
    sqlite3_reset(store->find_game);
    return is_there;
}

bool store_has_outcome(const struct store *store, const struct outcome *outcome)
{
    bool is_same = true;
    for (size_t side = 0; side < outcome->fixture.side_count; side++) {
        const struct side_outcome *own = &outcome->sides[side];
        char sql[256];
        snprintf(sql, sizeof sql,
                 "SELECT abs(points - %.9f) < 1e-6 AND (score NOTNULL) = %d AND ifnull(score, 0) = "
                 "%d AND "
                 "ifnull(damage_taken, 0) = %ld AND ifnull(pickups, 0) = %ld FROM sides "
                 "WHERE game = ?1 AND side = %zu",
                 outcome_points(outcome, side), outcome_has_played(outcome, side),
                 own->standing.score, own->damage_taken, own->pickups, side + 1);
        is_same &= store_number(store, sql, outcome->fixture.game) == 1;
    }
    return is_same;
}

/// Binds whole numbers to the parameters from `first` on.
#define BIND(statement, first, ...)                                \
    bind_numbers(statement, first, (const int64_t[]){__VA_ARGS__}, \
                 sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static void bind_numbers(sqlite3_stmt *statement, int first, const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sqlite3_bind_int64(statement, first + (int)i, numbers[i]);
    }
}

/// What was not bound is NULL.
static bool insert(sqlite3_stmt *statement)
{
    sqlite3_step(statement);
    bool is_done = sqlite3_reset(statement) == SQLITE_OK;
    sqlite3_clear_bindings(statement);
    return is_done;
}

/// "" is NULL.
static void bind_text(sqlite3_stmt *row, int index, const char *text)
{
    sqlite3_bind_text(row, index, text && *text ? text : NULL, -1, SQLITE_TRANSIENT);
}

/// Its cause, and in the next column its signal.
static void bind_cause(sqlite3_stmt *row, int index, const struct forfeit *forfeit)
{
    bind_text(row, index, forfeit_cause_name(forfeit->cause));
    if (forfeit->signal) {
        BIND(row, index + 1, forfeit->signal);
    }
}

static bool add_game(sqlite3_stmt *row, const struct outcome *outcome)
{
    const struct fixture *fixture = &outcome->fixture;
    BIND(row, 1, fixture->game, fixture->pair, (int64_t)fixture->seed);
    sqlite3_bind_text(row, 4, fixture->server, -1, SQLITE_STATIC);
    sqlite3_bind_double(row, 5, fsm_time_seconds(outcome->time));
    if (outcome->is_cut_short) {
        bind_cause(row, 6, outcome_last_forfeit(outcome));
    }
    return insert(row);
}

/// Begins a row about one side of a game.
static void bind_side(sqlite3_stmt *row, const struct outcome *outcome, size_t side)
{
    BIND(row, 1, outcome->fixture.game, (int64_t)side + 1);
}

static bool add_side(sqlite3_stmt *row, const struct outcome *outcome, size_t side)
{
    const struct side_outcome *own = &outcome->sides[side];
    bot_standing standing = own->standing;
    bind_side(row, outcome, side);
    BIND(row, 3, (int64_t)outcome->fixture.sides[side] + 1);
    sqlite3_bind_double(row, 4, outcome_points(outcome, side));
    if (outcome_has_played(outcome, side)) {
        BIND(row, 5, standing.score, standing.kills, standing.deaths);
    }
    if (own->account.state_count) {
        BIND(row, 8, own->damage_taken, own->pickups);
    }
    return insert(row);
}

static bool add_states(sqlite3_stmt *row, const struct outcome *outcome, size_t side)
{
    const struct account *account = &outcome->sides[side].account;
    for (size_t i = 0; i < account->state_count; i++) {
        const struct state_outcome *state = &account->states[i];
        bind_side(row, outcome, side);
        BIND(row, 3, (int64_t)i + 1);
        sqlite3_bind_text(row, 4, state->name, -1, SQLITE_STATIC);
        BIND(row, 5, state->is_of_units, state->depth, state->entries);
        sqlite3_bind_double(row, 8, fsm_time_seconds(state->time));
        BIND(row, 9, state->kills, state->deaths, state->damage_taken);
        if (state->is_of_units) { // The game does not tell which unit made a kill.
            sqlite3_bind_null(row, 9);
        }
        if (state->entries && !insert(row)) {
            return false;
        }
    }
    return true;
}

static bool add_measures(sqlite3_stmt *row, const struct outcome *outcome, size_t side)
{
    const struct account *account = &outcome->sides[side].account;
    for (size_t i = 0; i < account->measure_count; i++) {
        bind_side(row, outcome, side);
        sqlite3_bind_text(row, 3, account->measures[i].name, -1, SQLITE_STATIC);
        sqlite3_bind_double(row, 4, account->measures[i].value);
        if (!insert(row)) {
            return false;
        }
    }
    return true;
}

static bool add_forfeit(sqlite3_stmt *row, const struct outcome *outcome, size_t side)
{
    const struct forfeit *forfeit = &outcome->sides[side].forfeit;
    bind_side(row, outcome, side);
    bind_cause(row, 3, forfeit);
    sqlite3_bind_double(row, 5, fsm_time_seconds(forfeit->time));
    bind_text(row, 6, forfeit->state);
    bind_text(row, 7, forfeit->hook);
    bind_text(row, 8, forfeit_describe(forfeit).text);
    return insert(row);
}

static bool add_output(sqlite3_stmt *row, const struct outcome *outcome, size_t side)
{
    bind_side(row, outcome, side);
    bind_text(row, 3, outcome->sides[side].output);
    return insert(row);
}

bot_status store_add(struct store *store, const struct outcome *outcome, bot_error *error)
{
    bool is_added =
        prepare(store, &store->add_game, "INSERT INTO games VALUES (?,?,?,?,?,?,?)") &&
        prepare(store, &store->add_side, "INSERT INTO sides VALUES (?,?,?,?,?,?,?,?,?)") &&
        prepare(store, &store->add_state, "INSERT INTO states VALUES (?,?,?,?,?,?,?,?,?,?,?)") &&
        prepare(store, &store->add_measure, "INSERT INTO measures VALUES (?,?,?,?)") &&
        prepare(store, &store->add_forfeit, "INSERT INTO forfeits VALUES (?,?,?,?,?,?,?,?)") &&
        prepare(store, &store->add_output, "INSERT INTO output VALUES (?,?,?)") &&
        !store_run(store, "BEGIN IMMEDIATE", NULL) && add_game(store->add_game, outcome);
    for (size_t side = 0; side < outcome->fixture.side_count; side++) {
        const struct side_outcome *own = &outcome->sides[side];
        is_added = is_added && add_side(store->add_side, outcome, side) &&
                   add_states(store->add_state, outcome, side) &&
                   add_measures(store->add_measure, outcome, side) &&
                   (!own->forfeit.cause || add_forfeit(store->add_forfeit, outcome, side)) &&
                   (!own->output || add_output(store->add_output, outcome, side));
    }
    return store_commit(store, is_added, error);
}

// Rows as JSON

/// NULL for what JSON cannot hold.
static json_t *column_value(sqlite3_stmt *statement, int column)
{
    char text[PATH_MAX];
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return json_real(sqlite3_column_double(statement, column));
    case SQLITE_TEXT: {
        const char *stored = (const char *)sqlite3_column_text(statement, column);
        bot_text_copy(text, sizeof text, stored ? stored : "");
        return json_string(text);
    }
    default:
        return NULL;
    }
}

static json_t *read_row(sqlite3_stmt *statement)
{
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        json_t *value = column_value(statement, i);
        json_object_set_new(row, sqlite3_column_name(statement, i), value ? value : json_null());
    }
    return row;
}

bot_status store_visit_rows(const struct store *store, struct query query,
                            bool (*visit)(json_t *row, void *user), void *user, bot_error *error)
{
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(store->db, query.sql, -1, &statement, NULL) != SQLITE_OK) {
        return store_fail(store, error);
    }
    if (query.argument) {
        sqlite3_bind_text(statement, 1, query.argument, -1, SQLITE_STATIC);
    }
    bool has_memory = true;
    while (has_memory && sqlite3_step(statement) == SQLITE_ROW) {
        json_t *row = read_row(statement);
        has_memory = row && visit(row, user);
        json_decref(row);
    }
    if (sqlite3_finalize(statement) != SQLITE_OK) {
        return store_fail(store, error);
    }
    return has_memory ? BOT_OK : out_of_memory(error);
}

static bool append(json_t *row, void *rows)
{
    return json_array_append(rows, row) == 0;
}

bot_status store_collect_rows(const struct store *store, struct query query, json_t *rows,
                              bot_error *error)
{
    return store_visit_rows(store, query, append, rows, error);
}

bool sprt_progress_advance(struct sprt_progress *progress, const struct sprt *sprt,
                           const struct store *store)
{
    static const char half_points_and_one[] =
        "SELECT 1 + CAST(2 * sum(points) AS INTEGER) FROM sides "
        "WHERE game IN (2 * ?1 - 1, 2 * ?1) AND bot = 1 HAVING count(*) = 2";
    progress->state = sprt_judge(sprt, &progress->pairs);
    while (progress->state.verdict == SPRT_UNDECIDED) {
        int64_t found = store_number(store, half_points_and_one, progress->pair_count + 1);
        if (found < 1 || found > 5) {
            return false;
        }
        progress->pair_count++;
        progress->pairs.counts[found - 1]++;
        progress->state = sprt_judge(sprt, &progress->pairs);
    }
    return true;
}
