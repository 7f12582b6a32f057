// The game's kinds of text: commands, info strings, names, chat and blocks of entities.
#ifndef CONNECTORS_OPENARENA_COMMON_TEXT_H
#define CONNECTORS_OPENARENA_COMMON_TEXT_H

#include <botwright/bot/base.h>
#include <botwright/bot/geometry.h>

/// Room for a command, a player's name and a line of chat, with the terminator.
#define OA_COMMAND_SIZE 1024
#define OA_NAME_SIZE 36
#define OA_CHAT_SIZE 150

/// Copies the word at `*cursor`, cut to `size`, and moves past it. White space separates words and
/// double quotes group them. Returns false, with an empty word, if there is none left.
bool oa_next_word(const char **cursor, char *word, size_t size);

/// Moves past the next word and returns the number that it is, or 0.
int32_t oa_next_number(const char **cursor);

/// Moves past the next word if it is `word`.
bool oa_accept_word(const char **cursor, const char *word);

/// Reads the whole of `text` as a decimal number.
bool oa_parse_number(const char *text, int32_t *number);

/// Copies the value of `key` from `\key\value\key\value`, or "" if it is not there.
void oa_info_text(const char *info, const char *key, char *value, size_t size);
int32_t oa_info_number(const char *info, const char *key, int32_t fallback);

/// Copies a user's text so that it stays one value between quotes or in an info string: what the
/// game would take for syntax, or cannot show, gives way to the nearest harmless character.
void oa_text_sanitize(char *copy, size_t size, const char *text);

/// Copies the game's text for people to read: without colour codes or a closing line break.
void oa_text_plain(char *copy, size_t size, const char *text);

/// Finds the name that a mistyped one was meant to be. Set `wanted`, then offer every candidate.
struct oa_suggestion {
    const char *wanted;
    char best[BOT_NAME_SIZE]; ///< Empty while nothing was near enough.
    size_t distance;
};

void oa_suggestion_offer(struct oa_suggestion *suggestion, const char *name);

// Text made of blocks, `{ key value ... }`, as in a map's entities and the list of characters.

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
