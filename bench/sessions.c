// What an ECMAScript chart costs on a shared host and on one of its own.
#include "bench/require.h"

#include <botwright/fsm/builder.h>
#include <botwright/fsm/formats.h>
#include <botwright/fsm/scxml.h>

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    CHARTS = 1000,
    ROUNDS = 100
};

static const char chart[] =
    "<scxml xmlns='http://www.w3.org/2005/07/scxml' datamodel='ecmascript'>"
    "  <datamodel><data id='health' expr='1e6'/><data id='armour' expr='2'/></datamodel>"
    "  <state id='alive'>"
    "    <transition event='hit' cond='_event.data.damage > armour'>"
    "      <assign location='health' expr='health - _event.data.damage'/>"
    "    </transition>"
    "  </state>"
    "</scxml>";

static fsm_error error = {FSM_ERROR_MEMORY, "out of memory"};

static double bytes_in_use(void)
{
    struct mallinfo2 info = mallinfo2();
    return (double)(info.uordblks + info.hblkhd);
}

static void hit_all(fsm_exec *const *execs)
{
    for (int i = 0; i < CHARTS; i++) {
        REQUIRE_OK(fsm_exec_post(execs[i], &(fsm_event){"hit", "{\"damage\": 25}"}));
        REQUIRE_OK(fsm_exec_step(execs[i], FSM_MS(50)));
    }
}

static void measure(const char *title, fsm_machine *machine, fsm_scxml_host *host)
{
    fsm_exec *execs[CHARTS];
    double before = bytes_in_use();
    for (int i = 0; i < CHARTS; i++) {
        REQUIRE_OK(fsm_exec_create(machine, &(fsm_exec_options){.host = host}, &execs[i], &error));
    }
    double created = bytes_in_use();
    hit_all(execs);
    double running = bytes_in_use();
    clock_t started = clock();
    for (int round = 0; round < ROUNDS; round++) {
        hit_all(execs);
    }
    double seconds = (double)(clock() - started) / CLOCKS_PER_SEC;
    printf("%-12s executor %5.0f B, scripts %7.0f B, %5.2f us an event\n", title,
           (created - before) / CHARTS, (running - created) / CHARTS,
           1e6 * seconds / (CHARTS * ROUNDS));
    for (int i = 0; i < CHARTS; i++) {
        fsm_exec_destroy(execs[i]);
    }
}

int main(void)
{
    const fsm_bindings bindings = {.language = fsm_scxml_language()};
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_bind(builder, &bindings);
    fsm_builder_read_scxml(builder, "chart", chart, sizeof chart - 1);
    fsm_machine *machine;
    REQUIRE_OK(fsm_builder_finish(builder, &machine, &error));
    fsm_builder_destroy(builder);

    fsm_scxml_host *host = fsm_scxml_host_create(NULL);
    REQUIRE_OK(host ? FSM_OK : FSM_ERROR_MEMORY);
    measure("shared host", machine, host);
    measure("own host", machine, NULL);
    fsm_scxml_host_destroy(host);
    fsm_machine_release(machine);
}
