// The feed: the numbered lines that the inspector's page reads. Any thread may add and read; the
// lock is held for one line at a time.
#include "base/array.h"
#include "lab/common/json_fields.h"
#include "lab/common/json_scan.h"
#include "lab/inspector/inspector.h"
#include "lab/study/past.h"

#include <botwright/bot/recording.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// Trimming a recording's line

/// Each with its closing quote. `past` is for the feed to say.
static const char *const unread_keys[BOT_LINE_END + 1][5] = {
    [BOT_LINE_MACHINE] = {"image\"", "whole_image\""},
    [BOT_LINE_LEVEL] = {"nodes\"", "links\""},
    [BOT_LINE_TICK] = {"answers\"", "items\"", "sounds\"", "past\""},
};

static bool begins(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/// `member` begins at its comma. A second `type`, however it is spelt, goes too: with one, a
/// recording could pass its own markup off as a layout.
static bool is_left_out(bot_line_kind kind, const char *member)
{
    const char *key = member + strspn(member, ", \t\r");
    if (*key++ != '"') {
        return false;
    }
    for (const char *const *unread = unread_keys[kind]; *unread; unread++) {
        if (begins(key, *unread)) {
            return true;
        }
    }
    return begins(key, "type\"") || key[strcspn(key, "\"\\")] == '\\';
}

/// Copies the line, unparsed, without the keys that the page never reads. Writes at most
/// `line->size` bytes, with no terminator, and returns how many.
static size_t copy_shown_keys(const bot_line *line, char *out)
{
    const char *end = line->text + line->size;
    size_t size = 0;
    for (const char *member = line->text, *next; member < end; member = next) {
        next = scan_to_member_end(member + 1, end);
        if (*member != ',' || !is_left_out(line->kind, member)) {
            memcpy(out + size, member, (size_t)(next - member));
            size += (size_t)(next - member);
        }
    }
    return size;
}

// The list of lines

struct entry {
    uint64_t number;
    bool is_tick, is_key;
    size_t size; ///< With the line end.
    char text[];
};

struct feed {
    pthread_mutex_t lock;
    struct entry **entries; ///< From `first` up to `end`, by rising number.
    size_t first, end, capacity;
    uint64_t next_number;
    size_t bytes, limit;
    bool has_dropped;

    // For the thread that calls feed_add() alone:
    bool is_closed;
    json_t *machines[OWNERS];
    struct past past;
};

struct feed *feed_create(size_t limit)
{
    struct feed *feed = calloc(1, sizeof *feed);
    if (feed) {
        pthread_mutex_init(&feed->lock, NULL);
        feed->limit = limit;
    }
    return feed;
}

void feed_destroy(struct feed *feed)
{
    if (!feed) {
        return;
    }
    for (size_t i = feed->first; i < feed->end; i++) {
        free(feed->entries[i]);
    }
    pthread_mutex_destroy(&feed->lock);
    json_decref(feed->machines[OF_BOT]);
    json_decref(feed->machines[OF_UNITS]);
    past_free(&feed->past);
    free(feed->entries);
    free(feed);
}

static size_t cost(const struct entry *entry)
{
    return sizeof *entry + entry->size;
}

/// Drops the ticks before the second key tick. The other lines among them close up towards it.
static bool drop_oldest_ticks(struct feed *feed)
{
    size_t key = feed->first;
    for (bool has_tick = false; key < feed->end; key++) {
        if (has_tick && feed->entries[key]->is_key) {
            break;
        }
        has_tick |= feed->entries[key]->is_tick;
    }
    if (key == feed->end) {
        return false;
    }
    size_t kept = key;
    while (key > feed->first) {
        struct entry *entry = feed->entries[--key];
        if (entry->is_tick) {
            feed->bytes -= cost(entry);
            free(entry);
        } else {
            feed->entries[--kept] = entry;
        }
    }
    feed->first = kept;
    feed->has_dropped = true;
    return true;
}

static bool make_room(struct feed *feed)
{
    if (feed->end < feed->capacity) {
        return true;
    }
    if (feed->first > feed->capacity / 2) {
        feed->end -= feed->first;
        memmove(feed->entries, feed->entries + feed->first, feed->end * sizeof *feed->entries);
        feed->first = 0;
        return true;
    }
    return ARRAY_RESERVE(feed->entries, feed->capacity, feed->end + 1);
}

/// Takes over an entry whose text lacks only its line end.
static bool append(struct feed *feed, struct entry *entry, size_t limit)
{
    entry->text[entry->size++] = '\n';
    pthread_mutex_lock(&feed->lock);
    bool fits = make_room(feed);
    while (fits && feed->bytes + cost(entry) > limit) {
        fits = drop_oldest_ticks(feed);
    }
    if (fits) {
        entry->number = feed->next_number++;
        feed->entries[feed->end++] = entry;
        feed->bytes += cost(entry);
    }
    pthread_mutex_unlock(&feed->lock);
    if (!fits) {
        free(entry);
    }
    return fits;
}

/// What a line changes about the past, as JSON for the caller to free; or NULL.
static char *follow_past(struct feed *feed, const bot_line *line)
{
    if (line->kind == BOT_LINE_MACHINE) {
        json_t *machine = json_loadb(line->text, line->size, 0, NULL);
        enum owner owner = field_is(machine, "of", "units") ? OF_UNITS : OF_BOT;
        json_decref(feed->machines[owner]);
        feed->machines[owner] = machine;
    }
    if (line->kind != BOT_LINE_TICK) {
        return NULL;
    }
    past_take(&feed->past, line, feed->machines);
    json_t *news = past_news(&feed->past);
    char *text = news ? json_dumps(news, JSON_COMPACT | JSON_REAL_PRECISION(15)) : NULL;
    json_decref(news);
    return text;
}

static bool append_line(struct feed *feed, const bot_line *line)
{
    static const char past_key[] = ",\"past\":";
    char *past = follow_past(feed, line);
    size_t room = line->size + (past ? strlen(past_key) + strlen(past) : 0) + 1;
    struct entry *entry = malloc(sizeof *entry + room);
    if (!entry) {
        free(past);
        return false;
    }
    entry->is_tick = line->kind == BOT_LINE_TICK;
    entry->is_key = line->is_key;
    entry->size = copy_shown_keys(line, entry->text);
    if (past && entry->size && entry->text[entry->size - 1] == '}') {
        size_t end = entry->size - 1;
        entry->size =
            end + (size_t)snprintf(entry->text + end, room - end, "%s%s}", past_key, past);
    }
    free(past);
    struct entry *shrunk = realloc(entry, cost(entry) + 1);
    return append(feed, shrunk ? shrunk : entry, feed->limit);
}

bool feed_add(struct feed *feed, const bot_line *line)
{
    if (!feed->is_closed && line->kind != BOT_LINE_OTHER && !append_line(feed, line)) {
        feed_add_flaw(feed, "the inspector has no room for the rest of the recording");
        feed->is_closed = true;
    }
    return !feed->is_closed;
}

void feed_add_json(struct feed *feed, json_t *object)
{
    size_t size = json_dumpb(object, NULL, 0, JSON_COMPACT);
    struct entry *entry = size ? calloc(1, sizeof *entry + size + 1) : NULL;
    if (entry) {
        entry->size = json_dumpb(object, entry->text, size, JSON_COMPACT);
        append(feed, entry, SIZE_MAX);
    }
    json_decref(object);
}

void feed_add_flaw(struct feed *feed, const char *text)
{
    char safe[FSM_MESSAGE_SIZE];
    bot_text_copy(safe, sizeof safe, text);
    feed_add_json(feed, json_pack("{ss ss}", "type", "flaw", "text", safe));
}

/// The first entry with at least this number, or NULL.
static const struct entry *find(const struct feed *feed, uint64_t number)
{
    size_t low = feed->first;
    size_t high = feed->end;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (feed->entries[middle]->number < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < feed->end ? feed->entries[low] : NULL;
}

bool feed_read(struct feed *feed, uint64_t *next, size_t enough, FILE *out)
{
    for (size_t written = 0;;) {
        pthread_mutex_lock(&feed->lock);
        const struct entry *entry = find(feed, *next);
        bool is_ready = entry;
        bool is_wanted = is_ready && written < enough;
        if (is_wanted) {
            fwrite(entry->text, 1, entry->size, out);
            written += entry->size;
            *next = entry->number + 1;
        }
        pthread_mutex_unlock(&feed->lock);
        if (!is_wanted) {
            return is_ready;
        }
    }
}

bool feed_has_dropped(struct feed *feed)
{
    pthread_mutex_lock(&feed->lock);
    bool has_dropped = feed->has_dropped;
    pthread_mutex_unlock(&feed->lock);
    return has_dropped;
}
