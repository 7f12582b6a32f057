// Text made of blocks, `{ key value ... }`, as in a map's entities and the list of characters.
#ifndef CONNECTORS_OPENARENA_BLOCKS_H
#define CONNECTORS_OPENARENA_BLOCKS_H

#include <botwright/bot/geometry.h>

#define OA_VALUE_SIZE 128

/// Moves `*cursor` past the next block and returns where its pairs begin, or NULL at the end.
const char *oa_next_block(const char **cursor);

/// Copies the value of `key`, or "" if the block has none, and returns whether it has.
bool oa_block_text(const char *block, const char *key, char value[static OA_VALUE_SIZE]);

/// Zero stands for a value that is missing or is not a number.
bot_vec oa_block_point(const char *block, const char *key);
float oa_block_number(const char *block, const char *key);
float oa_block_number_or(const char *block, const char *key, float otherwise);

#endif
