// Includes, roots, and the command's options for them.
#include "tests/fsm/gem/reading.h"

#include <sys/stat.h>
#include <unistd.h>

static const struct reading *read_including(const char *path)
{
    char text[256];
    snprintf(text, sizeof text, STATE_A("(include \"%s\")"), path);
    return read_file(put("game/unit.def", text), NULL);
}

FSM_TEST(paths_ignore_case_and_take_either_slash)
{
    put("game/Parts/new/Tags.inc", "\xEF\xBB\xBF{tag x} (include \"..\\More.inc\")");
    put("game/Parts/more.inc", "{tag y} (include \"/top.inc\")");
    put("game/top.inc", "{tag z}");
    put("game/TOP.inc", "{tag wrong}");
    ck_assert_str_eq(tags_of(read_including("./parts\\new\\tags.INC"), "a"), "x y z");
}

FSM_TEST(an_include_takes_named_arguments_and_shares_macros)
{
    put("part.inc", "{tag \"is-%what\"} (define \"m\" {tag y})");
    const char *path = put("unit.DEF", STATE_A("(include \"part.inc\" what(x)) (\"m\")"));
    ck_assert_str_eq(tags_of(read_file(path, NULL), "a"), "is-x y");
}

FSM_TEST(a_path_in_a_macro_starts_at_the_call_or_else_at_the_definition)
{
    put("game/lib/macros.inc", "(define \"m\" (include \"one.inc\") (include \"two.inc\"))");
    put("game/lib/one.inc", "{tag wrong}");
    put("game/lib/two.inc", "{tag y}");
    put("game/one.inc", "{tag x}");
    put("game/use.inc", "(include \"lib/macros.inc\") (\"m\")");
    ck_assert_str_eq(tags_of(read_including("use.inc"), "a"), "x y");
}

FSM_TEST(the_default_root_is_the_resource_tree)
{
    static const char unit[] = "{actor (include \"/properties/base.ext\") (include \"../x.inc\")}";
    put("mod/Resource/properties/base.ext", STATE_A("{tag x}"));
    put("mod/Resource/set/entity/x.inc", "");
    ck_assert_str_eq(tags_of(read_file(put("mod/Resource/set/entity/u/u.def", unit), NULL), "a"),
                     "x");
    put("bare/properties/base.ext", STATE_A("{tag y}"));
    put("bare/entity/x.inc", "");
    ck_assert_str_eq(tags_of(read_file(put("bare/entity/u/u.def", unit), NULL), "a"), "y");
}

FSM_TEST(a_later_root_overlays_an_earlier_one)
{
    const char *path =
        put("base/p/unit.ext", STATE_A("(include \"one.inc\") (include \"two.inc\")"));
    put("base/p/one.inc", "{tag x}");
    put("base/p/two.inc", "{tag y}");
    put("mod/P/Two.inc", "{tag z}");
    ck_assert_str_eq(tags_of(read_file(path, ARGS("base", "mod")), "a"), "x z");
    ck_assert_str_eq(tags_of(read_file("p/unit.ext", ARGS("base", "mod")), "a"), "x z");
    ck_assert_str_eq(tags_of(read_file(path, ARGS("mod", "base")), "a"), "x y");
    put("mod/P/unit.ext", STATE_A("(include \"one.inc\")"));
    ck_assert_str_eq(tags_of(read_file(path, ARGS("base", "mod")), "a"), "x");
    expect(read_file(path, ARGS("base", "absent")), FSM_ERROR_FILE, "cannot use the root");
    expect(read_file("p/other.ext", ARGS("base")), FSM_ERROR_FILE, "here or in any root");
}

FSM_TEST(a_file_outside_the_roots_brings_its_own_on_top)
{
    put("base/properties/one.inc", "{tag x}");
    put("base/properties/two.inc", "{tag y}");
    put("mod/properties/two.inc", "{tag z}");
    const char *path =
        put("mod/properties/unit.ext", STATE_A("(include \"one.inc\") (include \"two.inc\")"));
    ck_assert_str_eq(tags_of(read_file(path, ARGS("base")), "a"), "x z");
}

FSM_TEST(an_extension_is_followed_if_there_is_no_machine_otherwise)
{
    put("unit_fsm.ext", STATE_A("{tag x}"));
    const char *path = put("unit.ext", "{extension \"unit.mdl\"} {extension \"unit_fsm.ext\"}");
    ck_assert_str_eq(tags_of(read_file(path, NULL), "a"), "x");
    path = put("own.ext", "{extension \"unit_fsm.ext\"}" STATE_A("{tag y}"));
    ck_assert_str_eq(tags_of(read_file(path, NULL), "a"), "y");
    expect(read_file(put("loop.ext", "{extension \"loop.ext\"}"), NULL), FSM_ERROR_SOURCE, "cycle");
}

FSM_TEST(a_fault_names_the_includes_that_led_to_it)
{
    put("game/one.inc", "\n\n(include \"two.inc\")");
    put("game/two.inc", "{tag 5}");
    ck_assert_str_eq(read_including("one.inc")->faults,
                     "game/two.inc:1: error: {tag} takes a name, not 5 (included from "
                     "game/one.inc:3, included from game/unit.def:2)\n");
}

FSM_TEST(unmatched_braces_are_blamed_on_the_included_file)
{
    put("game/extra.inc", "{tag x}\n}");
    expect(read_including("extra.inc"), FSM_ERROR_SOURCE, "game/extra.inc:2: error: unmatched }");
    put("game/short.inc", "\n{tag x");
    expect(read_including("short.inc"), FSM_ERROR_SOURCE, "game/short.inc:2: error: the block");
}

FSM_TEST(paths_that_leave_the_roots_are_refused)
{
    const char *outside = put("game-other/x.inc", "{tag x}");
    expect(read_including("../game-other/x.inc"), FSM_ERROR_FILE, "leaves the roots");
    expect(read_including("/../game-other/x.inc"), FSM_ERROR_FILE, "leaves the roots");
    for (const char *const *path = ARGS("//x.inc", "@x.inc", "!x.inc", "C:\\x.inc"); *path;
         path++) {
        expect(read_including(*path), FSM_ERROR_FILE, "points outside the roots");
    }
    ck_assert_int_eq(symlink(outside, scratch_path("game/link.inc")), 0);
    ck_assert_int_eq(symlink("../game-other", scratch_path("game/folder")), 0);
    expect(read_including("link.inc"), FSM_ERROR_FILE, "a link that leaves the roots");
    expect(read_including("folder/x.inc"), FSM_ERROR_FILE, "a link that leaves the roots");
}

FSM_TEST(only_ordinary_text_files_are_read)
{
    put("game/folder/wide.inc", "\xFF\xFE{");
    ck_assert_int_eq(mkfifo(scratch_path("game/pipe.inc"), 0600), 0);
    expect(read_including("pipe.inc"), FSM_ERROR_FILE, "not an ordinary file");
    expect(read_file(scratch_path("game/pipe.inc"), NULL), FSM_ERROR_FILE, "not an ordinary file");
    expect(read_including("folder"), FSM_ERROR_FILE, "it is a folder");
    expect(read_including("folder/wide.inc"), FSM_ERROR_SOURCE,
           "wide.inc:1: error: the file is in");
    expect(read_including("*.inc"), FSM_ERROR_FILE, "unit.def:2: error: cannot find \"*.inc\"");
}

/// Each of \"count\" files has \"body\", in which each %d is the number of the next.
static const struct reading *read_chain(int count, const char *body)
{
    for (int i = 0; i <= count; i++) {
        char name[32];
        char text[64];
        snprintf(name, sizeof name, "game/%d.inc", i);
        snprintf(text, sizeof text, body, i + 1, i + 1);
        put(name, i < count ? text : "");
    }
    return read_including("0.inc");
}

FSM_TEST(cycles_and_runaway_includes_are_refused)
{
    put("game/loop.inc", "(include \"UNIT.def\")");
    expect(read_including("loop.inc"), FSM_ERROR_SOURCE, "loop.inc:1: error: include cycle");
    expect(read_chain(70, "(include \"%d.inc\")"), FSM_ERROR_LIMIT, "more than 64 deep");
    expect(read_chain(40, "(include \"%d.inc\") (include \"%d.inc\")"), FSM_ERROR_LIMIT,
           "more than 20000 includes");
}

FSM_TEST(gem_text_is_known_under_any_name)
{
    ck_assert_str_eq(edges_of(read_file(put("unit.txt", "; hi\n" STATE_A("")), NULL)), "a>dead");
    const struct reading *lua = read_file(put("lua.fsm", "{ initialState = \"a\" }"), NULL);
    expect(lua, FSM_ERROR_SOURCE, "near '{'");
}

FSM_TEST(the_command_takes_roots_and_modes)
{
    put("base/unit.def", MACHINE("{State \"a\" {to \"b\"}} (include \"b.inc\")"));
    put("base/b.inc", "{State \"b\" {to \"a\"}}");
    put("mod/b.inc", "(mod \"mp\" (include \"c.inc\"))");
    put("mod/c.inc",
        "(mod \"coop\" {State \"b\" {to \"a\"}} {State \"extra\" {from \"a\"} {to \"a\"}})");
    const char *image = scratch_path("unit.fsmbin");
    struct process run = process_run(ARGS(BOTWRIGHT, "build", "unit.def", "-o", image, "--root",
                                          scratch_path("base"), "--root", scratch_path("mod"),
                                          "--mode-flag", "mp", "--mode-flag", "coop"),
                                     NULL);
    ck_assert_str_eq(run.err, "");
    ck_assert_str_eq(edges_of(read_file(image, NULL)), "a>b a>extra b>a extra>a");
}
