// How the time to build a .fsm file grows with its number of states.
#include <botwright/fsm/formats.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RUNS 3

static const char ending[] =
    "return { initialState = 'S1', states = states, parameters = {\n"
    "  { name = 'hp', type = 'float' }, { name = 'hit', type = 'trigger' } } }\n";

static void write_out(FILE *file, int count)
{
    fputs("local states = {\n", file);
    for (int i = 1; i <= count; i++) {
        fprintf(file,
                "  { name = 'S%d', transitions = {\n"
                "    { to = 'S%d', conditions = { { 'hp', '<', %d } } },\n"
                "    { to = 'S1', conditions = { { 'hit' } } } } },\n",
                i, i % count + 1, i);
    }
    fprintf(file, "}\n%s", ending);
}

static void write_loop(FILE *file, int count)
{
    fprintf(file,
            "local function go(to, ...) return { to = to, conditions = { { ... } } } end\n"
            "local states, count = {}, %d\n"
            "for i = 1, count do\n"
            "  states[i] = { name = 'S' .. i, transitions = {\n"
            "    go('S' .. i %% count + 1, 'hp', '<', i), go('S1', 'hit') } }\n"
            "end\n%s",
            count, ending);
}

/// INFINITY if the file passes the sandbox's limit on time, as the largest can on a slow machine.
static double time_build(const char *text, size_t size)
{
    fsm_machine *machine;
    fsm_error error;
    clock_t began = clock();
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_read_lua(builder, "ring.fsm", text, size);
    fsm_status status = fsm_builder_finish(builder, &machine, &error);
    if (status != FSM_OK && status != FSM_ERROR_LIMIT) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    fsm_builder_destroy(builder);
    fsm_machine_release(machine);
    return status == FSM_OK ? (double)(clock() - began) / CLOCKS_PER_SEC : INFINITY;
}

static double best_time(void (*write)(FILE *, int), int count)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file) {
        perror("open_memstream");
        exit(EXIT_FAILURE);
    }
    write(file, count);
    fclose(file);
    double best = time_build(text, size);
    for (int run = 1; run < RUNS; run++) {
        double seconds = time_build(text, size);
        best = seconds < best ? seconds : best;
    }
    free(text);
    return best;
}

static void measure(const char *label, void (*write)(FILE *, int))
{
    double before = 0;
    for (int count = 1000; count <= 100000; count *= 10) {
        double seconds = best_time(write, count);
        if (isinf(seconds)) {
            printf("  %-12s %7d refused at a limit\n", label, count);
            return;
        }
        printf("  %-12s %7d %9.1f", label, count, 1000 * seconds);
        printf(before > 0 ? " %8.1f\n" : "\n", before > 0 ? seconds / before : 0);
        before = seconds;
    }
}

int main(void)
{
    printf("  From text to machine, two guarded transitions a state; best of %d:\n", RUNS);
    printf("  %-12s %7s %9s %8s\n", "source", "states", "ms", "growth");
    measure("written out", write_out);
    measure("in a loop", write_loop);
    return EXIT_SUCCESS;
}
