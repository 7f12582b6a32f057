// Telling by a file's content which of our commands could have written it.
#include "lab/common/file_kind.h"

#include "connectors/openarena/protocol/demo_writer.h"
#include "lab/common/write_file.h"
#include "os/subprocess.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define HEAD_SIZE 8192

// The header of an SQLite database.
#define SQLITE_MAGIC "SQLite format 3"
#define SQLITE_PAGE_COUNT_AT 28
#define SQLITE_APPLICATION_AT 68

/// How the files begin, up to their first zero byte, as patterns of the shell.
static const struct signature {
    enum file_kind kind;
    enum {
        PLAIN,
        GZIPPED,
        SEALED
    } form;
    const char *pattern;
} signatures[] = {
    {FILE_IMAGE, PLAIN, "FSMB[\1-\10]"},
    {FILE_RECORDING, GZIPPED, "{\"type\":\"header\",\"format\":\"botwright-recording\",*"},
    {FILE_MACHINE_IN_C, SEALED, "// Written by `botwright gen`. *"},
    {FILE_TEST, SEALED, "// What *\n// To build and run this test*"},
    {FILE_INSPECTOR_PAGE, PLAIN, "<!DOCTYPE html>\n*\n<title>Botwright inspector</title>\n<link *"},
    {FILE_REPORT_PAGE, PLAIN,
     "<!DOCTYPE html>\n*\n<meta name=generator content='botwright report'>\n*"},
    {FILE_SERVER_LOG, PLAIN,
     "  0:00 ------------------------------------------------------------\n*"},
    {FILE_SERVER_LOG, PLAIN, SUBPROCESS_LOG_HEADING "*"},
    {FILE_SHARD_LOG, PLAIN, "\\[submitted] 0/* games\n*"},
    {FILE_SHARD_SCRIPT, PLAIN, "#!/bin/sh\nown=$1/$SLURM_ARRAY_TASK_ID *\nshift 2\nexec * 2>&1\n"},

    // As release 0.1 wrote them. The last is what 0 A.D. prints first.
    {FILE_MACHINE_IN_C, PLAIN,
     "// Written by `botwright gen`, which will write over any change. *"},
    {FILE_REPORT_PAGE, PLAIN,
     "<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n<meta *>\n"
     "<style>\n:root{color-scheme:light dark;--paper:#fff;--ink:#1c2330;*"},
    {FILE_SERVER_LOG, PLAIN, "TIMER| InitVfs: *"},
    {0},
};

static enum file_kind kind_of_database(const char head[static HEAD_SIZE])
{
    // A writer that was killed early leaves one blank page, and the rest in the write-ahead log.
    bool is_blank = memcmp(head + SQLITE_PAGE_COUNT_AT, "\0\0\0\1", 4) == 0 &&
                    memcmp(head + SQLITE_APPLICATION_AT, "\0\0\0\0", 4) == 0;
    return is_blank || memcmp(head + SQLITE_APPLICATION_AT, "BWRT", 4) == 0 ? FILE_RESULTS
                                                                            : FILE_FOREIGN_DATABASE;
}

enum file_kind file_kind_of(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size == 0) {
        return FILE_NOTHING;
    }
    gzFile file = gzopen(path, "rbe");
    if (!file) {
        return FILE_FOREIGN;
    }
    char head[HEAD_SIZE] = "";
    gzread(file, head, sizeof head - 1);
    bool is_gzipped = !gzdirect(file);
    gzclose(file);
    if (!is_gzipped && strcmp(head, SQLITE_MAGIC) == 0) {
        return kind_of_database(head);
    }
    if (!is_gzipped && oa_demo_is_ours((const uint8_t *)head)) {
        return FILE_DEMO;
    }
    for (const struct signature *known = signatures; known->pattern; known++) {
        if (is_gzipped == (known->form == GZIPPED) && fnmatch(known->pattern, head, 0) == 0) {
            return known->form != SEALED || is_sealed_file(path) ? known->kind : FILE_EDITED;
        }
    }
    return FILE_FOREIGN;
}

const char *file_kind_name(enum file_kind kind)
{
    static const char *const names[] = {
        [FILE_NOTHING] = "empty",
        [FILE_FOREIGN] = "a file that Botwright did not write",
        [FILE_FOREIGN_DATABASE] = "another program's database",
        [FILE_EDITED] = "generated C that may have been edited since",
        [FILE_IMAGE] = "a machine's image",
        [FILE_MACHINE_IN_C] = "C from `gen`",
        [FILE_TEST] = "a test from `extract`",
        [FILE_RECORDING] = "a recording",
        [FILE_DEMO] = "a bot's demo",
        [FILE_INSPECTOR_PAGE] = "a page from `inspect`",
        [FILE_REPORT_PAGE] = "a page from `report`",
        [FILE_RESULTS] = "a database of results",
        [FILE_SERVER_LOG] = "a server's log",
        [FILE_SHARD_LOG] = "a shard's log",
        [FILE_SHARD_SCRIPT] = "the script of a Slurm job",
    };
    return names[kind];
}
