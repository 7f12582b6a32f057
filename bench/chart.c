// How the time to load an SCXML chart grows with its number of states.
#include <botwright/fsm/formats.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RUNS 3
#define GROUP 10

/// A ring of states in groups. With a data model, each has a guard and an entry action.
static void write_chart(FILE *file, const char *model, int count)
{
    fprintf(file, "<scxml datamodel='%s'>\n", model ? model : "null");
    for (int i = 0; i < count; i++) {
        bool is_head = i % GROUP == 0;
        fprintf(file, "%s<state id='s%d'>\n", is_head && i ? "</state>" : "", i);
        if (model) {
            fprintf(file, "<onentry><assign location='hp' expr='%d'/></onentry>\n", i);
        }
        fprintf(file, "<transition event='next' target='s%d' %s/>\n", (i + 1) % count,
                model ? "cond='hp > 0'" : "");
        fprintf(file, "<transition event='reset' target='s0'/>%s\n", is_head ? "" : "</state>");
    }
    fputs("</state></scxml>\n", file);
}

static double load_ms(const char *text, size_t size)
{
    clock_t began = clock();
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_bindings unbound = {.partial = true};
    fsm_builder_bind(builder, &unbound);
    fsm_builder_read_scxml(builder, "ring.scxml", text, size);
    fsm_machine *machine;
    fsm_error error;
    fsm_status status = fsm_builder_finish(builder, &machine, &error);
    fsm_builder_destroy(builder);
    fsm_machine_release(machine);
    if (status != FSM_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    return 1000.0 * (double)(clock() - began) / CLOCKS_PER_SEC;
}

static double best_ms(const char *model, int count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file) {
        exit(EXIT_FAILURE);
    }
    write_chart(file, model, count);
    fclose(file);
    double best = 0;
    for (int run = 0; run < RUNS; run++) {
        double ms = load_ms(text, size);
        best = run == 0 || ms < best ? ms : best;
    }
    free(text);
    return best;
}

int main(void)
{
    static const char *const models[] = {NULL, "c", "ecmascript"};
    printf("  From SCXML to machine, two transitions a state; best of %d:\n", RUNS);
    printf("  %-12s %14s %14s %8s\n", "scripts", "1,000 states", "10,000 states", "growth");
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        double small = best_ms(models[i], 1000);
        double large = best_ms(models[i], 10000);
        printf("  %-12s %11.1f ms %11.1f ms %8.1f\n", models[i] ? models[i] : "none", small, large,
               large / small);
    }
    return EXIT_SUCCESS;
}
