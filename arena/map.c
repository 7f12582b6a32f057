// Reading and checking a map's text, and finding that text by a name or a path.
#include "arena/map.h"

#include "base/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEGEND "# . S r b R B + M A L = *"

/// A line of the text, without its comment and trailing blanks.
struct line {
    const char *text;
    int length;
    int indent;
    int number;
};

/// For faults of the file as a whole.
static const struct line first_line = {.number = 1};

struct reader {
    const char *source;
    struct arena_error *error;
    struct arena_map *map;
    struct line rows[GRID_MAX_SIDE]; ///< Top one first.
    int margin; ///< The indent that all rows share, which is no part of the map.
    bool has_base[ARENA_TEAM_COUNT];
};

/// Reports a fault at `line->text[at]`, and returns false.
__attribute__((format(printf, 4, 5))) static bool
fault(const struct reader *reader, const struct line *line, int at, const char *format, ...)
{
    char cause[256];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    return arena_fail(reader->error, ARENA_FAULT_MAP, "%s:%d:%d: %s", reader->source, line->number,
                      at + 1, cause);
}

static const struct line *row_of(const struct reader *reader, struct cell cell)
{
    return &reader->rows[reader->map->grid.height - 1 - cell.y];
}

static bool starts_with(const char *text, const char *end, const char *prefix)
{
    size_t length = strlen(prefix);
    return (size_t)(end - text) >= length && memcmp(text, prefix, length) == 0;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/// Cuts the line at `*cursor` out of the text, and moves past its LF, CRLF or CR.
static struct line next_line(const char **cursor, const char *end, int number)
{
    const char *text = *cursor;
    const char *stop = text;
    while (stop < end && *stop != '\n' && *stop != '\r') {
        stop++;
    }
    *cursor = stop + (starts_with(stop, end, "\r\n") ? 2 : stop < end);

    const char *comment = memchr(text, ';', (size_t)(stop - text));
    struct line line = {text, (int)((comment ? comment : stop) - text), 0, number};
    while (line.length > 0 && is_blank(text[line.length - 1])) {
        line.length--;
    }
    while (line.indent < line.length && is_blank(text[line.indent])) {
        line.indent++;
    }
    return line;
}

static bool check_version(const struct reader *reader, const struct line *line)
{
    int at = line->indent + (int)strlen("version");
    while (at < line->length && is_blank(line->text[at])) {
        at++;
    }
    if (at + 1 == line->length && line->text[at] == '0' + ARENA_MAP_VERSION) {
        return true;
    }
    return fault(reader, line, at, "unknown version of the map format; this program reads %d",
                 ARENA_MAP_VERSION);
}

static bool is_known(char symbol)
{
    return symbol && strchr(LEGEND, symbol);
}

static bool refuse_symbol(const struct reader *reader, const struct line *line, int at)
{
    unsigned char byte = (unsigned char)line->text[at];
    if (byte == '\t') {
        return fault(reader, line, at, "a tab has no fixed width; draw with spaces or dots");
    }
    if (starts_with(line->text + at, line->text + line->length, "\xc2\xa0")) {
        return fault(reader, line, at, "a no-break space; draw with plain spaces or dots");
    }
    if (byte < ' ' || byte > '~') {
        return fault(reader, line, at, "unknown character (byte 0x%02X); draw with " LEGEND, byte);
    }
    return fault(reader, line, at,
                 "unknown character '%c'; draw with " LEGEND " and start a comment with ;", byte);
}

/// Tabs have no fixed width, so rows line up only if all have as many in their indent.
static int count_tabs(const struct line *line)
{
    int tabs = 0;
    for (int at = 0; at < line->indent; at++) {
        tabs += line->text[at] == '\t';
    }
    return tabs;
}

static bool add_row(struct reader *reader, const struct line *line)
{
    struct grid *grid = &reader->map->grid;
    if (grid->height > 0 && count_tabs(line) != count_tabs(&reader->rows[0])) {
        return fault(reader, line, 0,
                     "this row is indented with more or fewer tabs than the first; use spaces");
    }
    for (int at = line->indent; at < line->length; at++) {
        if (!is_known(line->text[at])) {
            return refuse_symbol(reader, line, at);
        }
    }
    if (line->length > GRID_MAX_SIDE) {
        return fault(reader, line, GRID_MAX_SIDE, "the map is too large: more than %d columns",
                     GRID_MAX_SIDE);
    }
    if (grid->height == GRID_MAX_SIDE) {
        return fault(reader, line, 0, "the map is too large: more than %d rows", GRID_MAX_SIDE);
    }
    reader->rows[grid->height++] = *line;
    reader->margin = line->indent < reader->margin ? line->indent : reader->margin;
    grid->width = line->length > grid->width ? line->length : grid->width;
    return true;
}

static bool read_rows(struct reader *reader, const char *text, size_t size)
{
    const char *end = text + size;
    if (size > ARENA_MAX_MAP_BYTES) {
        return fault(reader, &first_line, 0, "the file is too large: more than %d KB",
                     ARENA_MAX_MAP_BYTES / 1024);
    }
    if (looks_like_utf16(text, size)) {
        return fault(reader, &first_line, 0, "the file is in UTF-16 or UTF-32; save it as UTF-8");
    }
    text += utf8_mark_length(text, size);
    for (int number = 1; text < end; number++) {
        struct line line = next_line(&text, end, number);
        bool is_version = starts_with(line.text + line.indent, line.text + line.length, "version");
        if (line.length && !(is_version ? check_version(reader, &line) : add_row(reader, &line))) {
            return false;
        }
    }
    return true;
}

/// Spaces within a row are floor; all that lies before and after it is wall.
static char symbol_at(const struct line *row, int at)
{
    if (at < row->indent || at >= row->length) {
        return GRID_WALL;
    }
    return (char)(row->text[at] == ' ' ? GRID_FLOOR : row->text[at]);
}

static enum arena_team team_of(char symbol)
{
    return strchr("rR", symbol) ? ARENA_RED : strchr("bB", symbol) ? ARENA_BLUE : ARENA_NO_TEAM;
}

/// Adds the spawn point, flag or item, if any, that is drawn at `row->text[at]`.
static bool place(struct reader *reader, const struct line *row, int at, struct vec2 position)
{
    struct arena_map *map = reader->map;
    char symbol = symbol_at(row, at);
    if (symbol == 'S' || symbol == 'r' || symbol == 'b') {
        if (map->spawn_count == ARENA_MAX_SPAWNS) {
            return fault(reader, row, at, "more than %d spawn points", ARENA_MAX_SPAWNS);
        }
        map->spawns[map->spawn_count++] = (struct arena_spawn){position, team_of(symbol)};
    } else if (symbol == 'R' || symbol == 'B') {
        if (reader->has_base[team_of(symbol)]) {
            return fault(reader, row, at, "a second flag '%c'; each team has one", symbol);
        }
        reader->has_base[team_of(symbol)] = true;
        map->bases[team_of(symbol)] = position;
    } else if (symbol != GRID_WALL && symbol != GRID_FLOOR) {
        if (map->item_count == ARENA_MAX_ITEMS) {
            return fault(reader, row, at, "more than %d items", ARENA_MAX_ITEMS);
        }
        map->items[map->item_count++] = (struct arena_item){position, arena_item_rule(symbol)};
    }
    return true;
}

static bool draw(struct reader *reader)
{
    struct grid *grid = &reader->map->grid;
    grid->width -= reader->margin;
    if (grid->width <= 0 || grid->height <= 0) {
        return fault(reader, &first_line, 0, "the map is empty");
    }
    grid->symbols = calloc((size_t)grid->height, (size_t)grid->width);
    if (!grid->symbols) {
        return arena_fail(reader->error, ARENA_FAULT_MEMORY, "out of memory");
    }
    for (int y = grid->height - 1; y >= 0; y--) {
        for (struct cell cell = {0, y}; cell.x < grid->width; cell.x++) {
            const struct line *row = row_of(reader, cell);
            int at = reader->margin + cell.x;
            grid->symbols[grid_index(grid, cell)] = symbol_at(row, at);
            if (!place(reader, row, at, cell_centre(cell))) {
                return false;
            }
        }
    }
    return true;
}

static bool check_places(const struct reader *reader)
{
    struct arena_map *map = reader->map;
    if (map->spawn_count == 0) {
        return fault(reader, &reader->rows[0], reader->margin,
                     "the map has no spawn point; draw an S on its floor");
    }
    map->has_flags = reader->has_base[ARENA_RED];
    if (reader->has_base[ARENA_BLUE] != map->has_flags) {
        struct cell cell = cell_at(map->bases[map->has_flags ? ARENA_RED : ARENA_BLUE]);
        return fault(reader, row_of(reader, cell), reader->margin + cell.x,
                     "this is the only flag; draw both R and B, or neither");
    }
    return true;
}

static bool refuse_unreachable(const struct reader *reader, struct cell cell, struct cell start)
{
    char symbol = reader->map->grid.symbols[grid_index(&reader->map->grid, cell)];
    const struct arena_item_rule *item = arena_item_rule(symbol);
    const char *other = symbol == 'R' || symbol == 'B' ? "flag" : "spawn point";
    return fault(reader, row_of(reader, cell), reader->margin + cell.x,
                 "the %s here cannot be reached from the spawn point at line %d, column %d",
                 item ? item->name : other, row_of(reader, start)->number,
                 reader->margin + start.x + 1);
}

/// Turns bare floor that nobody can reach into wall. Anything else out of reach is a fault.
static bool seal(const struct reader *reader)
{
    struct grid *grid = &reader->map->grid;
    uint16_t *distances = malloc(2 * (size_t)grid_area(grid) * sizeof *distances);
    if (!distances) {
        return arena_fail(reader->error, ARENA_FAULT_MEMORY, "out of memory");
    }
    struct cell start = cell_at(reader->map->spawns[0].position);
    grid_flood(grid, start, distances, distances + grid_area(grid));
    bool sound = true;
    for (int i = 0; sound && i < grid_area(grid); i++) {
        if (distances[i] == GRID_UNREACHED && grid->symbols[i] != GRID_WALL) {
            sound = grid->symbols[i] == GRID_FLOOR ||
                    refuse_unreachable(reader, grid_cell(grid, i), start);
            grid->symbols[i] = GRID_WALL;
        }
    }
    free(distances);
    return sound;
}

/// "levels/pit.map" is called "pit".
static void name_after(struct arena_map *map, const char *source)
{
    const char *slash = strrchr(source, '/');
    const char *name = slash ? slash + 1 : source;
    const char *dot = strrchr(name, '.');
    size_t length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    snprintf(map->name, sizeof map->name, "%.*s", (int)length, name);
}

struct arena_map *arena_map_parse(const char *source, const char *text, size_t size,
                                  struct arena_error *error)
{
    struct reader reader = {source, error, calloc(1, sizeof *reader.map), .margin = GRID_MAX_SIDE};
    if (!reader.map) {
        arena_fail(error, ARENA_FAULT_MEMORY, "out of memory");
        return NULL;
    }
    if (!read_rows(&reader, text, size) || !draw(&reader) || !check_places(&reader) ||
        !seal(&reader)) {
        arena_map_destroy(reader.map);
        return NULL;
    }
    name_after(reader.map, source);
    return reader.map;
}

void arena_map_destroy(struct arena_map *map)
{
    if (map) {
        free(map->grid.symbols);
        free(map);
    }
}

// Finding a map: built in, generated, or in a file.

#define GENERATED "generated"

static const unsigned char yard[] = {
#include "arena/maps/yard.map.inc"
};
static const unsigned char warren[] = {
#include "arena/maps/warren.map.inc"
};
static const unsigned char forts[] = {
#include "arena/maps/forts.map.inc"
};

static const struct built_in {
    const char *name;
    const unsigned char *text;
    size_t size;
} built_ins[] = {
    {"yard", yard, sizeof yard},
    {"warren", warren, sizeof warren},
    {"forts", forts, sizeof forts},
    {NULL, NULL, 0},
};

static void refuse_unknown(const char *name, struct arena_error *error)
{
    char names[128] = "";
    for (const struct built_in *map = built_ins; map->name; map++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", map->name);
    }
    arena_fail(error, ARENA_FAULT_NOT_FOUND,
               "unknown map \"%s\": it is neither a file nor a built-in map (%s, " GENERATED
               ", " GENERATED "-N)",
               name, names);
}

static void refuse_unreadable(const char *path, struct arena_error *error)
{
    arena_fail(error, ARENA_FAULT_NOT_FOUND, "cannot read the map %s: %s", path, strerror(errno));
}

static struct arena_map *read_file(const char *path, FILE *file, struct arena_error *error)
{
    // One byte more than is allowed shows that there is too much.
    char *text = malloc(ARENA_MAX_MAP_BYTES + 1);
    if (!text) {
        arena_fail(error, ARENA_FAULT_MEMORY, "out of memory");
        return NULL;
    }
    struct arena_map *map = NULL;
    size_t size = fread(text, 1, ARENA_MAX_MAP_BYTES + 1, file);
    if (ferror(file)) {
        refuse_unreadable(path, error);
    } else {
        map = arena_map_parse(path, text, size, error);
    }
    free(text);
    return map;
}

static const struct built_in *find_built_in(const char *name)
{
    for (const struct built_in *map = built_ins; map->name; map++) {
        if (!name || !*name || strcmp(name, map->name) == 0) {
            return map;
        }
    }
    return NULL;
}

/// Replaces `seed` if the name has one.
static bool is_generated(const char *name, uint64_t *seed)
{
    if (!name || strncmp(name, GENERATED, strlen(GENERATED)) != 0) {
        return false;
    }
    const char *rest = name + strlen(GENERATED);
    size_t digits = *rest == '-' ? strspn(rest + 1, "0123456789") : 0;
    if (digits == 0 || rest[1 + digits]) {
        return !*rest;
    }
    errno = 0;
    *seed = strtoull(rest + 1, NULL, 10);
    return errno == 0;
}

bool arena_map_is_built_in(const char *name)
{
    return find_built_in(name) || is_generated(name, &(uint64_t){0});
}

struct arena_map *arena_map_load(const char *name, uint64_t seed, struct arena_error *error)
{
    if (is_generated(name, &seed)) {
        char full_name[sizeof GENERATED "-18446744073709551615"];
        snprintf(full_name, sizeof full_name, GENERATED "-%" PRIu64, seed);
        return arena_map_generate(full_name, seed, error);
    }
    const struct built_in *own = find_built_in(name);
    if (own) {
        return arena_map_parse(own->name, (const char *)own->text, own->size, error);
    }
    FILE *file = fopen(name, "rb");
    if (!file) {
        (errno == ENOENT ? refuse_unknown : refuse_unreadable)(name, error);
        return NULL;
    }
    struct arena_map *map = read_file(name, file, error);
    fclose(file);
    return map;
}
