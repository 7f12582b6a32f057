#include "bench/engine/outsider.h"

#include "bench/engine/inputs.h"
#include "bench/require.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static FILE *open_inputs(void)
{
    FILE *file = tmpfile();
    require(file, "making a temporary file");
    return file;
}

static struct outcome run(const char *command, const char *workload, size_t agents, FILE *inputs)
{
    char line[4096];
    require(fflush(inputs) == 0 && !ferror(inputs), "writing the inputs");
    rewind(inputs);
    require(dup2(fileno(inputs), STDIN_FILENO) >= 0, "handing the inputs over");
    snprintf(line, sizeof line, "%s %s %zu", command, workload, agents);
    FILE *output = popen(line, "r");
    require(output && fgets(line, sizeof line, output) && pclose(output) == 0, command);
    fclose(inputs);
    char *rest;
    uint64_t checksum = strtoull(line, &rest, 10);
    return (struct outcome){checksum, strtod(rest, NULL)};
}

struct outcome outsider_guards(const char *command, size_t agents, size_t frames)
{
    struct inputs inputs = inputs_create(agents, GUARD_INPUTS);
    FILE *file = open_inputs();
    for (size_t frame = 0; frame < frames; frame++) {
        inputs_draw_frame(&inputs);
        fwrite(inputs.rows, sizeof(float) * GUARD_INPUTS, agents, file);
    }
    inputs_destroy(&inputs);
    return run(command, "guard", agents, file);
}

struct outcome outsider_events(const char *command, size_t count)
{
    uint8_t *events = take(count, 1);
    FILE *file = open_inputs();
    draw_events(events, count);
    fwrite(events, 1, count, file);
    free(events);
    return run(command, "events", 1, file);
}
