// Measures every figure in the README of a corpus of real Gem files, and compares.
//
//     gem FOLDER SCRATCH
#include "tests/conformance/overlays.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct subject *check_whole_machine(struct corpus *corpus, int column)
{
    struct row row = figures_table(&corpus->figures, "## Whole machines");
    printf("The %s machine\n", row.cells[column]);
    row_next(&row);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", corpus->base, row.cells[column]);
    memcpy(corpus->entry, row.cells[1], sizeof corpus->entry);
    struct subject *subject = subject_open(path, NULL);
    if (!subject->machine) {
        die("%s", subject->error.message);
    }
    while (row_next(&row)) {
        char figure[MAX_PHRASE];
        subject_figure(subject, row.cells[0], figure);
        expect_text(&corpus->figures, row.cells[0], row.cells[column], "%s", figure);
    }
    return subject;
}

static void check_subsets(struct figures *figures, const fsm_machine *machine)
{
    struct names counts = {0};
    for (fsm_subset_id id = {1}; id.index <= fsm_machine_subset_count(machine); id.index++) {
        int enabled = 0;
        for (uint32_t state = 1; state <= fsm_machine_state_count(machine); state++) {
            enabled += fsm_machine_enables(machine, id, (fsm_state_id){state});
        }
        char count[256];
        snprintf(count, sizeof count, "%s %d", fsm_machine_subset(machine, id).name, enabled);
        names_note(&counts, count);
    }
    expect_within(figures, figures->text, "Enabled human states: %s.", names_phrase(&counts, ", "));
}

static const struct subject *subject_named(const struct corpus *corpus, const char *title)
{
    return strncmp(title, "animal", strlen("animal")) == 0 ? corpus->animal : corpus->human;
}

static void check_totals(struct corpus *corpus)
{
    const struct row heading = figures_table(&corpus->figures, "Every request from every state");
    for (struct row row = heading; row_next(&row);) {
        const struct subject *subject = subject_named(corpus, row.cells[0]);
        long totals[3] = {0};
        for (struct query query = {0}; subject_next_query(subject, &query);) {
            fsm_state_id route[MAX_STATES];
            int32_t length = subject_route(subject, NULL, query, route);
            totals[0]++;
            totals[1] += length != FSM_NO_ROUTE;
            totals[2] += length != FSM_NO_ROUTE ? length : 0;
        }
        printf("Every query of the %s machine\n", row.cells[0]);
        for (int i = 0; i < 3; i++) {
            expect_text(&corpus->figures, heading.cells[i + 1], row.cells[i + 1], "%ld", totals[i]);
        }
    }
}

static void check_routes(struct corpus *corpus)
{
    printf("Routes\n");
    for (struct row row = figures_table(&corpus->figures, "### Routes with one"); row_next(&row);) {
        const struct subject *subject = subject_named(corpus, row.cells[0]);
        const char *comma = strchr(row.cells[0], ',');
        char label[4 * MAX_PHRASE];
        char route[MAX_PHRASE];
        snprintf(label, sizeof label, "%s, from %s, %s", row.cells[0], row.cells[1], row.cells[2]);
        struct query query =
            subject_query(subject, comma ? comma + 2 : "default", row.cells[1], row.cells[2]);
        subject_tell_route(subject, NULL, query, route);
        expect_text(&corpus->figures, label, row.cells[3], "%s", route);
    }
}

/// How many of the engine's answers a reading changes. `queries` is told of how many there are.
static int count_changes(const struct subject *subject, const struct graph *graph, int *queries)
{
    int changes = 0;
    *queries = 0;
    for (struct query query = {0}; subject_next_query(subject, &query); ++*queries) {
        fsm_state_id ours[MAX_STATES];
        fsm_state_id theirs[MAX_STATES];
        int32_t length = subject_route(subject, NULL, query, ours);
        changes += length != subject_route(subject, graph, query, theirs) ||
                   (length > 0 && memcmp(ours, theirs, (size_t)length * sizeof *ours) != 0);
    }
    return changes;
}

static void check_readings(struct figures *figures, const struct subject *human)
{
    struct graph same;
    struct graph forwards;
    struct graph late;
    graph_build(&same, &human->source, human->machine, (struct reading){0});
    graph_build(&forwards, &human->source, human->machine, (struct reading){.first_to_last = true});
    graph_build(&late, &human->source, human->machine, (struct reading){.tags_at_end = true});
    printf("Other readings\n");
    for (struct row row = figures_table(figures, "### Routes that tell"); row_next(&row);) {
        struct query query = subject_query(human, "default", row.cells[0], row.cells[1]);
        char label[4 * MAX_PHRASE];
        char route[MAX_PHRASE];
        snprintf(label, sizeof label, "from %s, %s", row.cells[0], row.cells[1]);
        subject_tell_route(human, NULL, query, route);
        expect_text(figures, label, row.cells[2], "%s", route);
        char *other = row.cells[3];
        subject_tell_route(human, strstr(other, "fromTagged") ? &late : &forwards, query, route);
        char *remark = strstr(other, " (");
        if (remark) {
            *remark = '\0';
        }
        expect_text(figures, "  read the other way", other, "%s", route);
    }
    int queries;
    expect_text(figures, "answers that a plain search of the same reading changes", "0", "%d",
                count_changes(human, &same, &queries));
    int changes = count_changes(human, &forwards, &queries);
    expect_within(figures, figures->text, "first to last changes %d of the %d answers", changes,
                  queries);
    expect_within(figures, figures->text,
                  "the end of the block gives %d edges and changes %d answers", late.edge_count,
                  count_changes(human, &late, &queries));
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        die("usage: gem FOLDER SCRATCH");
    }
    struct corpus corpus = {.folder = argv[1], .scratch = argv[2]};
    struct figures *figures = &corpus.figures;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/README.md", corpus.folder);
    if (!figures_read(figures, path)) {
        die("cannot read %s", path);
    }
    struct row sources = figures_table(figures, "## Sources");
    row_next(&sources);
    snprintf(corpus.base, sizeof corpus.base, "%s/%s", corpus.folder, sources.cells[0]);

    corpus.human = check_whole_machine(&corpus, 1);
    check_subsets(figures, corpus.human->machine);
    corpus.animal = check_whole_machine(&corpus, 2);
    check_totals(&corpus);
    check_routes(&corpus);
    check_readings(figures, corpus.human);
    check_overlays(&corpus);
    subject_close(corpus.human);
    subject_close(corpus.animal);
    printf("Gem: %d figures reproduced, %d differ\n", figures->matched, figures->differed);
    return figures->differed || !figures->matched ? EXIT_FAILURE : EXIT_SUCCESS;
}
