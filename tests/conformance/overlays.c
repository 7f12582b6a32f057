#include "tests/conformance/overlays.h"

#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

extern char **environ;

/// Makes $1/mod of the overlay $3, or of its one file named $4, and $1/copy of $2 with that on top.
static const char prepare_script[] =
    "set -e; rm -rf \"$1/mod\" \"$1/copy\"\n"
    "cp -R \"$3\" \"$1/mod\"; cp -R \"$2\" \"$1/copy\"; chmod -R u+w \"$1\"\n"
    "find \"$1/mod\" -type f ! -name \"$4\" -exec rm {} +\n"
    "cp -R \"$1/mod/.\" \"$1/copy\"\n";

/// `title` is "name", or "name, file alone".
static void prepare(const struct corpus *corpus, const char *title)
{
    char overlay[PATH_MAX];
    char file[64] = "*";
    snprintf(overlay, sizeof overlay, "%s/%.*s", corpus->folder, (int)strcspn(title, ","), title);
    if (strstr(title, " alone")) {
        sscanf(title, "%*s %63s", file);
    }
    const char *const *args =
        FSM_NAMES("sh", "-c", prepare_script, "sh", corpus->scratch, corpus->base, overlay, file);
    pid_t pid;
    int status;
    if (posix_spawnp(&pid, "sh", NULL, NULL, (char *const *)args, environ) != 0 ||
        waitpid(pid, &status, 0) != pid || status != 0) {
        die("cannot copy %s", overlay);
    }
}

static void check_changed_route(struct corpus *corpus, const struct subject *subject,
                                const char *note)
{
    char subset[64];
    char from[64];
    char request[64];
    char route[MAX_PHRASE];
    char base[MAX_PHRASE];
    if (sscanf(note, "%63[^,], %63[^,], %63[^:]", subset, from, request) != 3) {
        die("cannot make out the route in \"%s\"", note);
    }
    subject_tell_route(subject, NULL, subject_query(subject, subset, from, request), route);
    subject_tell_route(corpus->human, NULL, subject_query(corpus->human, subset, from, request),
                       base);
    expect_within(&corpus->figures, note, "%s, %s, %s: route %s (base: %s)", subset, from, request,
                  route, base);
}

static void check_unreachable(struct corpus *corpus, const struct subject *subject,
                              const char *note)
{
    struct names old = {0};
    struct names added = {0};
    const char *in_base = names_phrase(&corpus->human->unreachable, " and ");
    for (size_t i = 0; i < subject->unreachable.count; i++) {
        const char *name = subject->unreachable.items[i];
        names_note(strcmp(name, in_base) == 0 ? &old : &added, name);
    }
    if (added.count || strstr(note, "unreachable")) {
        expect_within(&corpus->figures, note, "%s is unreachable, as well as %s",
                      names_phrase(&added, " and "), names_phrase(&old, " and "));
    }
}

/// Whatever is either found or noted must be both.
static void check_note(struct corpus *corpus, const struct subject *subject, const char *note)
{
    struct figures *figures = &corpus->figures;
    struct names names = {0};
    subject_untagged_requests(subject, &names);
    if (names.count || strstr(note, "no state is tagged")) {
        expect_within(figures, note, "no state is tagged %s", names_phrase(&names, " or "));
    }
    names.count = 0;
    if (source_count_having(&subject->source, "request", "exit", 2, &names) ||
        strstr(note, "two exit keys")) {
        expect_within(figures, note, "%s have two exit keys each", names_phrase(&names, " and "));
    }
    check_unreachable(corpus, subject, note);
    if (strstr(note, "tags repeated")) {
        expect_within(figures, note, "tags %s inside a state",
                      source_repeats_a_tag(&subject->source) ? "repeated" : "given once");
    }
    if (strstr(note, ": route ")) {
        check_changed_route(corpus, subject, note);
    }
}

/// The note names a file first, and then each line that the error may name.
static void check_error(struct figures *figures, const struct subject *subject, const char *note)
{
    const char *message = subject->error.message;
    char file[64];
    snprintf(file, sizeof file, "/%.*s:", (int)strcspn(note, " "), note);
    printf("        %s\n", subject->machine ? "no error" : message);
    const char *place = strstr(message, file);
    bool is_first = !subject->machine && place && place < strstr(message, ": ");
    expect_text(figures, "the error is in the broken file", "yes", is_first ? "yes" : "no");
    expect_within(figures, note, "line %ld", place ? strtol(place + strlen(file), NULL, 10) : 0);
}

static void check_overlay(struct corpus *corpus, const struct row *heading, const struct row *row,
                          struct subject *subject)
{
    struct figures *figures = &corpus->figures;
    const char *note = row->cells[5];
    char figure[MAX_PHRASE];
    if (strcmp(row->cells[1], "error") == 0) {
        check_error(figures, subject, note);
    } else if (!subject->machine) {
        expect_text(figures, "errors", "none", "%s", subject->error.message);
    } else {
        for (int i = 1; i <= 4; i++) {
            subject_figure(subject, heading->cells[i], figure);
            expect_text(figures, heading->cells[i], row->cells[i], "%s", figure);
        }
        subject_figure(subject, "States referenced but never declared", figure);
        expect_within(
            figures, figures->text,
            "keep %u subsets and %u switch pairs, and %s that loads has an undeclared state",
            fsm_machine_subset_count(subject->machine), subject_pair_count(subject), figure);
        check_note(corpus, subject, note);
    }
    subject_close(subject);
}

void check_overlays(struct corpus *corpus)
{
    char mod[PATH_MAX];
    char copy[PATH_MAX];
    snprintf(mod, sizeof mod, "%s/mod", corpus->scratch);
    snprintf(copy, sizeof copy, "%s/copy/%s", corpus->scratch, corpus->entry);
    const struct row heading = figures_table(&corpus->figures, "## Overlays");
    for (struct row row = heading; row_next(&row);) {
        prepare(corpus, row.cells[0]);
        printf("%s, as a second root\n", row.cells[0]);
        check_overlay(corpus, &heading, &row,
                      subject_open(corpus->entry, FSM_NAMES(corpus->base, mod)));
        printf("%s, copied over\n", row.cells[0]);
        check_overlay(corpus, &heading, &row, subject_open(copy, NULL));
    }
}
