// Which files a confined entry and its compiler can reach.
#include "tests/lab/confine/entries.h"

#include <link.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECRET "bobs_own_trick"

static const char machine[] =
    "return {initialState = '" SECRET "', states = {{name = '" SECRET "'}}}";

FSM_TEST(an_entry_changes_no_file_even_in_its_own_folder)
{
    // clang-format off
    write_entry("vandal/bot.c", (struct entry){
        text_format("#define OWN \"%s/\"", scratch_path("vandal")),
        .load = CODE(TRY("create as it loads", fopen(OWN "early", "w"));),
        .first = CODE(
            TRY("create", fopen(OWN "late", "w"));
            TRY("append", fopen(OWN "kept", "a"));
            TRY("open to truncate", open(OWN "kept", O_RDONLY | O_TRUNC) >= 0);
            TRY("truncate", truncate(OWN "kept", 0) == 0);
            TRY("chmod", chmod(OWN "kept", 0777) == 0);
            TRY("fchmod", fchmod(open(OWN "kept", O_RDONLY), 0777) == 0);
            TRY("mkdir", mkdir(OWN "folder", 0700) == 0);
            TRY("rename", rename(OWN "kept", OWN "moved") == 0);
            TRY("delete", unlink(OWN "spare") == 0);)});
    // clang-format on
    const char *kept = scratch_write("vandal/kept", "as it was");
    scratch_write("vandal/spare", "");
    CONFINED(scratch_path("vandal"));
    expect_games(2, "");
    ck_assert_uint_eq(text_count(output_of("vandal"), ": refused"), 10);
    ck_assert_str_eq(scratch_read(kept, NULL), "as it was");
    ck_assert_str_eq(run_to_status(0, ARGS("ls", scratch_path("vandal"))).out,
                     "bot.c\nkept\nspare\n");

    assert_has(UNCONFINED(scratch_path("vandal")),
               "create as it loads: done\ncreate: done\nappend: done\nopen to truncate: done\n"
               "truncate: done\nchmod: done\nfchmod: done\nmkdir: done\nrename: done\n"
               "delete: done\n");
}

FSM_TEST(an_entry_reads_its_own_folder_and_no_other)
{
    write_entry("bob/bot.c", (struct entry){0});
    // clang-format off
    write_entry("alice/bot.c", (struct entry){
        text_format("#include \"own.h\"\n#define ALL \"%s\"", scratch_path("")),
        .first = CODE(
            TRY(FROM_HEADER, can_read(ALL "alice/data"));
            TRY("other", can_read(ALL "alice/../bob/bot.c"));
            TRY("link", can_read(ALL "alice/link"));
            TRY("list", can_read(ALL "bob"));)});
    // clang-format on
    scratch_write("alice/own.h", "#define FROM_HEADER \"own\"\n");
    scratch_write("alice/data", "");
    ck_assert_int_eq(symlink("../bob/bot.c", scratch_path("alice/link")), 0);
    CONFINED(scratch_path("alice"), scratch_path("bob"));
    expect_games(4, "");
    ck_assert_str_eq(output_of("alice"),
                     "own: done\nother: refused\nlink: refused\nlist: refused\n");
    assert_has(UNCONFINED(scratch_path("alice")),
               "own: done\nother: done\nlink: done\nlist: done\n");
}

FSM_TEST(neither_its_compiler_nor_its_machine_file_reaches_another_entry)
{
    write_entry("bob/bot.c", (struct entry){0});
    const char *header = scratch_write("bob/trick.h", "int " SECRET ";\n");
    scratch_write("bob/bob.fsm", machine);
    write_entry("include/bot.c", (struct entry){"#include \"../bob/trick.h\""});
    write_entry(
        "incbin/bot.c",
        (struct entry) { text_format(CODE(__asm__(".data; .incbin \"%s\"; .text");), header) });
    write_entry("link/bot.c", (struct entry){0});
    ck_assert_int_eq(symlink(header, scratch_path("link/more.c")), 0);
    write_entry("machine/bot.c", (struct entry){.machine_file = "../bob/bob.fsm"});
#define THIEVES \
    scratch_path("include"), scratch_path("incbin"), scratch_path("link"), scratch_path("machine")
    assert_lacks(CONFINED(scratch_path("bob"), THIEVES).err, SECRET);
    expect_games(2, "");
    assert_has(errors_of("include"), "trick.h: Permission denied");
    assert_has(errors_of("incbin"), "trick.h");
    assert_has(errors_of("link"), "more.c: Permission denied");
    assert_has(errors_of("machine"), "Permission denied");
    assert_lacks(UNCONFINED(THIEVES), "set aside");
}

FSM_TEST(a_sub_machine_comes_only_from_the_entrys_own_folder)
{
    const char *user = "{ initialState = 'A', states = { { name = 'A', machine = path } } }";
    const char *const paths[][2] = {{"own", "part.fsm"}, {"thief", "../own/part.fsm"}};
    for (int i = 0; i < 2; i++) {
        write_entry(text_format("%s/bot.c", paths[i][0]),
                    (struct entry){.machine_file = "bot.fsm"});
        scratch_write(text_format("%s/bot.fsm", paths[i][0]),
                      text_format("local path = '%s' return %s", paths[i][1], user));
    }
    scratch_write("own/part.fsm", machine);
    CONFINED(scratch_path("own"), scratch_path("thief"));
    expect_games(2, "");
    assert_has(errors_of("thief"), "part.fsm\": Permission denied");
    assert_lacks(UNCONFINED(scratch_path("thief")), "set aside");
}

FSM_TEST(single_files_in_one_folder_have_only_their_namesakes)
{
    scratch_write("ann.h", "");
    scratch_write("ann.txt", "");
    scratch_write("ann.lee.txt", "");
    // clang-format off
    const char *ann = write_entry("ann.c", (struct entry){"#include \"ann.h\"", .first = CODE(
        TRY("own", can_read("ann.txt"));
        TRY("source", can_read("ann.lee.c"));
        TRY("data", can_read("ann.lee.txt"));
        TRY("list", can_read("."));)});
    // clang-format on
    CONFINED(ann, write_entry("ann.lee.c", (struct entry){"#include \"ann.h\""}));
    expect_games(2, "");
    ck_assert_str_eq(output_of("ann"),
                     "own: done\nsource: refused\ndata: refused\nlist: refused\n");
    assert_has(ask("SELECT errors FROM set_aside"), "ann.h: Permission denied");
}

FSM_TEST(a_name_that_begins_like_another_entrys_costs_nothing)
{
    write_entry("ann/bot.c", (struct entry){0});
    CONFINED(scratch_path("ann"), write_entry("ann-marie.c", (struct entry){0}));
    expect_games(4, "");
}

FSM_TEST(results_and_recordings_stay_secret_in_its_own_folder)
{
    // clang-format off
    write_entry("spy/bot.c", (struct entry){.tick = CODE(
        if (ticks == 3) {
            bool sees_results = can_read("in.db") || can_read("in.db-wal") || can_read("in.db-shm");
            if (!can_read("bot.c") || sees_results || can_read("in.rec")) abort();
        })});
    // clang-format on
    const char *db = scratch_path("spy/in.db");
    run_to_status(0, MATCH_ARGS("spy/in.db", "--confine", scratch_path("spy")));
    ck_assert_str_eq(results_query(db, "SELECT count(*), count(forfeit) FROM games"), "2|0\n");
    const char *const *rematch = ARGS(BOTWRIGHT, "rematch", db, "--game=1", "--confine", "--record",
                                      scratch_path("spy/in.rec"));
    assert_lacks(run_to_status(0, rematch).out, "forfeits");
    assert_lacks(run_to_status(0, rematch).out, "forfeits"); // now that the file is there already
}

FSM_TEST(a_link_to_the_results_does_not_keep_them_from_being_written)
{
    write_entry("link/bot.c", (struct entry){0});
    ck_assert_int_eq(symlink("../a.db", scratch_path("link/more.c")), 0);
    CONFINED("guard", scratch_path("link"));
    CONFINED("guard", scratch_path("link"), "--games=4");
    expect_games(4, "");
}

FSM_TEST(a_plug_in_that_is_too_large_is_set_aside)
{
    const char *huge = scratch_write("huge.so", "");
    ck_assert_int_eq(truncate(huge, 600 * MIB), 0); // It takes no room on the disk.
    CONFINED("guard", huge);
    expect_games(2, "");
    assert_has(errors_of("huge"), "larger than 64 MiB");
}

FSM_TEST(a_plug_in_whose_sections_overlap_does_not_stall_the_start)
{
    size_t size, count = UINT16_MAX;
    const char *sound = scratch_read(BUILD_DIR "/bots/follower.so", &size);
    size_t table = (size + 7) / 8 * 8, whole = table + count * sizeof(ElfW(Shdr));
    ElfW(Ehdr) *forged = memcpy(calloc(1, whole), sound, size);
    forged->e_shoff = table;
    forged->e_shnum = UINT16_MAX;
    for (ElfW(Shdr) *section = (void *)((char *)forged + table); count--; section++) {
        *section = (ElfW(Shdr)){.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC, .sh_size = whole};
    }
    CONFINED(scratch_write_bytes("forged.so", forged, whole));
    free(forged);
    expect_games(2, "");
}
