// Telling by a file's content which of our commands could have written it.
#ifndef LAB_COMMON_FILE_KIND_H
#define LAB_COMMON_FILE_KIND_H

enum file_kind {
    FILE_NOTHING, ///< Nothing that could be lost: no file, an empty one, a device or a pipe.
    FILE_FOREIGN,
    FILE_FOREIGN_DATABASE,
    FILE_EDITED, ///< C that we wrote, and that its checksum does not vouch for.

    FILE_IMAGE,
    FILE_MACHINE_IN_C,
    FILE_TEST,
    FILE_RECORDING,
    FILE_DEMO,
    FILE_INSPECTOR_PAGE,
    FILE_REPORT_PAGE,
    FILE_RESULTS,
    FILE_SERVER_LOG,
    FILE_SHARD_LOG,
    FILE_SHARD_SCRIPT,
};

/// A link is followed. Ask before the file is opened as a database, whose locks this would drop.
enum file_kind file_kind_of(const char *path);

/// For a sentence: "a recording".
const char *file_kind_name(enum file_kind kind);

#endif
