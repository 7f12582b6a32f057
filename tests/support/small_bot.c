#include "tests/support/small_bot.h"

#include "tests/support/scratch.h"

#include <stdio.h>

const char *write_bot(const char *file, const char *statements)
{
    char source[4096];
    snprintf(
        source, sizeof source,
        "#include <botwright/bot.h>\n#include <signal.h>\n#include <stdio.h>\n"
        "#include <stdlib.h>\n#include <unistd.h>\n"
        "struct context { float knob; };\n"
        "static fsm_outcome run(const fsm_tick *tick, void *data) {\n"
        "    bot_agent *me = tick->context;\n"
        "    float knob = ((struct context *)me->context)->knob;\n"
        "    (void)knob;\n"
        "    %s\n"
        "    return FSM_CONTINUE;\n"
        "}\n"
        "static const fsm_behaviour only = {.name = \"only\", .run = run};\n"
        "static void build(fsm_builder *builder, const void *context) {\n"
        "    fsm_builder_add_state(builder, &(fsm_state_def){\"only\", .behaviour = &only});\n"
        "    fsm_builder_set_initial(builder, \"only\");\n"
        "}\n"
        "static const bot_param params[] = {{BOT_FIELD(struct context, knob), 1}, {0}};\n"
        "static const bot_def bot = {\"test\", sizeof(struct context), params, .build = build};\n"
        "BOT_EXPORT(bot);\n",
        statements);
    return scratch_write(file, source);
}
