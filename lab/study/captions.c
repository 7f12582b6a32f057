#include "lab/study/captions.h"

#include "lab/study/decision.h"

#include <string.h>

static void add(struct captions *captions, const char *text, const char *after)
{
    size_t used = strlen(captions->lines);
    snprintf(captions->lines + used, sizeof captions->lines - used, "%s%s", text, after);
}

void captions_take_line(const bot_line *line, void *user)
{
    struct captions *captions = user;
    const struct tick_cursor *cursor = &captions->cursor;
    if (!tick_cursor_take(&captions->cursor, line)) {
        return;
    }
    json_t *states = decision_states(cursor, 0);
    json_t *fired = decision_fired(cursor, 0, json_object_get(cursor->tick, "fired"));
    *captions->lines = '\0';
    FOR_EACH_ITEM(move, fired) {
        add(captions, field_text(move, "from"), " -> ");
        add(captions, field_text(move, "to"), ": ");
        add(captions, field_text(move, "reason"), "\n");
    }
    if (!captions->had_states && !*captions->lines) {
        FOR_EACH_ITEM(state, states) {
            add(captions, state_at ? ", " : "starts in ", field_text(state, "name"));
        }
    }
    captions->had_states = json_array_size(states);
    json_decref(states);
    json_decref(fired);
}

const char *captions_lines(void *user)
{
    return ((struct captions *)user)->lines;
}

void captions_free(struct captions *captions)
{
    tick_cursor_close(&captions->cursor);
}
