// Gem files. They can include the project's samples.
#include "tests/fuzz/machine.h"

#include <botwright/fsm/formats.h>

static void read_gem(fsm_builder *builder, const char *text, size_t size)
{
    fsm_load_options options = {.roots = (const char *[]){"tests/samples", NULL},
                                .modes = (const char *[]){"mp", NULL}};
    fsm_builder_read_gem(builder, "fuzz.def", text, size, &options);
}

static bool run(struct fuzz_input input)
{
    return use_source(input, read_gem);
}

static void sow(void (*keep)(struct fuzz_input seed))
{
    static const char *const texts[] = {
        "(include \"/version-1.def\")",
        "(define \"pose\" {state \"%0\" {tag \"%tag\"} {to %1}}) ; a comment\n"
        "(define \"both\" (\"pose\" args a b tag(%t)) (\"pose\" args b a tag(down)))\n"
        "{fsm \"m\" {request \"down\"} {start \"a\"} (mod \"mp\" (\"both\" t(up)))}",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        keep(fuzz_text(texts[i]));
    }
}

FUZZ_TARGET(gem, run, sow, .files = "tests/samples/*.def examples/*/*.def",
            .extra = "gem/*/properties/*.ext",
            .words = "(define (include (mod not args %0 %1 {condition {disable {duration {enable "
                     "{exit {extension {from {interrupt} {key {link {priority {split {subset "
                     "{switch {tag {to {transit {state {start {request {fsm \"linked\" ../")
