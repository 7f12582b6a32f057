// SCXML charts. Their scripts are compiled, but never run.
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

static void sow(void (*keep)(struct fuzz_input seed))
{
    keep(fuzz_text("<scxml xmlns:xi='http://www.w3.org/2001/XInclude'><state id='outer'>"
                   "<xi:include href='none%20such'><xi:fallback><state/></xi:fallback></xi:include>"
                   "<invoke><content><xi:include href='version-1.scxml' xpointer='xpointer(/*)'/>"
                   "</content></invoke></state></scxml>"));
    keep(fuzz_text("<scxml><state id='outer' src='version-1.scxml'/></scxml>"));
    keep(
        fuzz_text("<scxml><datamodel><data id='a' expr='1'><qt:editorinfo/></data><data id='b'>"
                  "<xi:include href='version-1.scxml' parse='text'/></data></datamodel><script>"
                  "function f(n) { 'use strict'; for (;;) while (n / 2) /[/]/.test(eval('n')) }"
                  "/* a */ do try { f(1.) } catch (e) {} while (0) // b</script><state/></scxml>"));
}

FUZZ_TARGET(scxml, run, .sow = sow, .files = "tests/samples/*.scxml examples/*/*.scxml",
            .extra = "scxml-w3c/*.scxml",
            .words =
                "<state> </state> <parallel> </parallel> <final/> <history/> <initial> "
                "</initial> <transition/> <onentry> </onentry> <else/> <script> </script> "
                "<content> </content> <![CDATA[ ]]> &#10; id=\"\" target=\"\" cond=\"In('')\" "
                "event=\"*\" delay=\"1.5ms\" type=\"deep\" type=\"internal\" src=\"file:\" "
                "datamodel=\"c\" datamodel=\"null\" binding=\"late\" ecmascript "
                "<xi:include/> <xi:fallback> </xi:fallback> href=\"\" xpointer=\"\" parse=\"text\" "
                "<qt:editorinfo/> while( for(;;) function(){ eval( /* */")
