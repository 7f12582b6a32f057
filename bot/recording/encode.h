// Structs, machines and levels as JSON.
#ifndef BOT_RECORDING_ENCODE_H
#define BOT_RECORDING_ENCODE_H

#include "bot/recording/layout.h"
#include "bot/recording/sheet.h"

#include <botwright/bot/level.h>
#include <botwright/fsm/machine.h>

/// One field's key and value. Returns what sheet_key() does.
size_t encode_slot(struct sheet *sheet, const struct slot *slot, const void *record);

/// Likewise, unless the field is zero or an empty list.
void encode_slot_if_any(struct sheet *sheet, const struct slot *slot, const void *record);

/// An object with the fields that are not zero, and the words that are.
void encode_record(struct sheet *sheet, const struct layout *layout, const void *record);
void encode_list(struct sheet *sheet, const struct layout *layout, const void *records,
                 size_t count);

void encode_point(struct sheet *sheet, bot_vec point);

/// The keys of a `machine` line and of a `level` line.
void encode_machine(struct sheet *sheet, const char *of, const fsm_machine *machine);
void encode_level(struct sheet *sheet, const bot_level *level);

#endif
