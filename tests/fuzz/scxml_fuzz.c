// SCXML charts. Their scripts are translated, but never run.
#include "tests/fuzz/machine.h"

#include <botwright/fsm/formats.h>

static void read_chart(fsm_builder *builder, const char *text, size_t size)
{
    fsm_builder_read_scxml(builder, "tests/samples/fuzz.scxml", text, size);
}

static bool run(struct fuzz_input input)
{
    return use_source(input, read_chart);
}

FUZZ_TARGET(scxml, run, .files = "tests/samples/*.scxml examples/*/*.scxml",
            .extra = "scxml-w3c/*.scxml",
            .words = "<state> </state> <parallel> </parallel> <final/> <history/> <initial> "
                     "</initial> <transition/> <onentry> </onentry> <else/> <script> </script> "
                     "<content> </content> <![CDATA[ ]]> &#10; id=\"\" target=\"\" cond=\"In('')\" "
                     "event=\"*\" delay=\"1.5ms\" type=\"deep\" type=\"internal\" src=\"file:\" "
                     "datamodel=\"c\" datamodel=\"null\" binding=\"late\" ecmascript")
