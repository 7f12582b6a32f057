// The game's data: a pile of .pk3 archives, in which a file hides its namesakes further down.
#ifndef CONNECTORS_OPENARENA_MAP_ARCHIVES_H
#define CONNECTORS_OPENARENA_MAP_ARCHIVES_H

#include <botwright/bot/base.h>

/// Names the game's `baseoa` folder, if that is not where Debian puts it.
#define OA_DATA_VARIABLE "BOTWRIGHT_OPENARENA_DATA"
/// Names a folder of further archives, which go on top.
#define OA_MAPS_VARIABLE "BOTWRIGHT_OPENARENA_MAPS"

#define OA_MAX_FILE_SIZE (64 << 20)

struct oa_archives;

struct oa_file {
    char name[256]; ///< For messages: "maps/dm4ish.bsp in pak1-maps.pk3".
    uint8_t *bytes; ///< With a zero after them. The caller frees them.
    size_t size;
};

bot_status oa_archives_open(struct oa_archives **archives, bot_error *error);
void oa_archives_close(struct oa_archives *archives);

/// Names match whatever their case. A missing file is BOT_ERROR_NOT_FOUND.
bot_status oa_archives_read(const struct oa_archives *archives, const char *name,
                            struct oa_file *file, bot_error *error);

/// Calls `visit` with the middle part of every name that has this beginning and this end, once
/// for each archive that holds it.
void oa_archives_list(const struct oa_archives *archives, const char *prefix, const char *suffix,
                      void (*visit)(const char *stem, void *user), void *user);

/// The absolute path of each archive from the folder of further ones, and then NULL.
const char *oa_archives_extra(const struct oa_archives *archives, size_t index);

/// Whether that further archive has anything that a server or a bot reads for this map.
bool oa_archives_extra_matters(const struct oa_archives *archives, size_t index, const char *map);

#endif
