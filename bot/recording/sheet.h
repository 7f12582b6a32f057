// JSON written straight into a growing buffer, the same in every locale. Commas come by themselves.
#ifndef BOT_RECORDING_SHEET_H
#define BOT_RECORDING_SHEET_H

#include <botwright/bot/base.h>

/// Starts as zeros.
struct sheet {
    char *text; ///< With no terminator, but room for one.
    size_t size, room;
    bool is_spoilt; ///< Memory ran out, and something is missing.
};

void sheet_free(struct sheet *sheet);

/// Adds bytes as they are.
void sheet_add(struct sheet *sheet, const char *bytes, size_t size);

/// `bracket` is '[' or '{', and then its partner.
void sheet_open(struct sheet *sheet, char bracket);
void sheet_close(struct sheet *sheet, char bracket);

/// `key` must need no escapes. Returns the sheet's size before it, to go back to.
size_t sheet_key(struct sheet *sheet, const char *key);

/// For a key that may need them.
void sheet_any_key(struct sheet *sheet, const char *key);

void sheet_bool(struct sheet *sheet, bool value);
void sheet_null(struct sheet *sheet);
void sheet_int(struct sheet *sheet, int64_t value);
void sheet_time(struct sheet *sheet, fsm_time time);

/// With the fewest decimals that read back as the same float; or "inf", "-inf" or "nan".
void sheet_float(struct sheet *sheet, float value);

/// Made safe as by bot_text_copy().
void sheet_text(struct sheet *sheet, const char *text);

void sheet_base64(struct sheet *sheet, const void *bytes, size_t size);

/// Writes `key` with the values gathered on another sheet as its list, and empties that sheet.
/// Returns what sheet_key() does.
size_t sheet_move_list(struct sheet *sheet, const char *key, struct sheet *values);

/// Takes back the key at `mark` if nothing has gone into its list or object.
void sheet_drop_if_empty(struct sheet *sheet, size_t mark);

/// Takes back the key at `mark` if it is as it was `before`, and otherwise keeps it there.
void sheet_drop_if_same(struct sheet *sheet, size_t mark, struct sheet *before);

#endif
