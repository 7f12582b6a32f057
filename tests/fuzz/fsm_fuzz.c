// .fsm files, whose Lua runs in its sandbox.
#include "tests/fuzz/machine.h"

#include <botwright/fsm/formats.h>

static void read_lua(fsm_builder *builder, const char *text, size_t size)
{
    // Beside the samples, of which one uses another.
    fsm_builder_read_lua(builder, "tests/samples/fuzz.fsm", text, size);
}

static bool run(struct fuzz_input input)
{
    return use_source(input, read_lua);
}

/// The sandbox has string and table functions of its own, which the samples hardly call.
static void sow(void (*keep)(struct fuzz_input seed))
{
    static const char *const programs[] = {
        "local n = ('a1 (b2)'):gsub('(%a)(%d)', '%2%1'):match('^%s*([%w_]-)%f[%W].-%b()$')",
        "local n = '' for k, v in ('a=1,b=2'):gmatch('([^=,]+)=()') do n = n .. k .. v end",
        "local n = string.format('%s%5.1f%q', ('x'):rep(3, '-'), 1.5, ('xyz'):find('y', -2, true))",
        "local t = {3, 1, 2} table.sort(t, function(a, b) return a > b end) table.insert(t, 1, 4)\n"
        "table.remove(t) table.move(t, 1, 2, 3) local n = table.concat({table.unpack(t)}, '_')",
        "local t = setmetatable({a = 1, [2] = [==[x]==]}, {__index = function(_, k) return k "
        "end})\n"
        "local n = t.b for k in pairs(t) do n = n .. tostring(k) end pcall(error, {}) --[[ c ]]",
    };
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        char text[512];
        snprintf(text, sizeof text, "%s\nreturn {initialState = n, states = {{name = n}}}\n",
                 programs[i]);
        keep(fuzz_text(text));
    }
}

FUZZ_TARGET(fsm, run, sow, .files = "tests/samples/*.fsm examples/*/*.fsm", .extra = "fsm/*.fsm",
            .words = "initialState anyState minimumTimeInState forAtLeast any none all deepHistory "
                     "behaviour conditions default fails internal kind name outcome parameters "
                     "machine arguments data event always chance constants tags onRequest requests "
                     "priority reenter states to transitions type true false nil function end "
                     "local return goto ::a:: math.huge 0/0 1e308 0x7fffffffffffffff [[ ]] \\z "
                     "\\u{ ... __gc __index __mode __len __close <close> ipairs next select")
