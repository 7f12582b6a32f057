// botwright report --pages: what each entrant is handed, and what it is not.
#include "tests/support/results.h"
#include "tests/support/scratch.h"
#include "tests/support/small_bot.h"
#include "tests/support/text.h"

#include <botwright/fsm/check.h>

#include <string.h>
#include <unistd.h>

#define DB scratch_path("results.db")
#define MATCH(...) \
    run_to_status(0, ARGS(BOTWRIGHT, "match", "--db", DB, "--games=2", "-q", "-j1", __VA_ARGS__))
#define PAGES(status, ...) \
    run_to_status(status,  \
                  ARGS(BOTWRIGHT, "report", DB, "--pages", scratch_path("pages"), __VA_ARGS__))

static const char *file_of(const char *folder, const char *name)
{
    return scratch_path(text_format("pages/%s/%s", folder, name));
}

static const char *page_of(const char *folder)
{
    return scratch_read(file_of(folder, "index.html"), NULL);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/// All the text in a folder: with the recording, and the inspector's copy of it, unpacked.
static const char *all_of(const char *folder)
{
    static const char unpack[] = "cd \"$0\" && zcat -f ./* && if [ -e lost.html ]; then "
                                 "grep -o 'H4sI[A-Za-z0-9+/=]*' lost.html | base64 -d | zcat; fi";
    return run_to_status(0, ARGS("sh", "-c", unpack, file_of(folder, ""))).out;
}

/// Its state, parameter, measure and output have its name in them. It crashes in tick `last`.
static const char *write_student(const char *name, int last)
{
    return scratch_write(
        text_format("%s.c", name),
        text_format(
            "#include <botwright/bot.h>\n#include <assert.h>\n#include <stdio.h>\n"
            "#define OWN(what) \"%s_\" what\n"
            "struct context { float %s_knob; };\n"
            "static fsm_outcome run(const fsm_tick *tick, void *data) {\n"
            "    static int ticks;\n"
            "    if (!ticks++) { puts(OWN(\"output <b>\")); }\n"
            "    bot_measure(tick->context, OWN(\"measure\"), 1);\n"
            "    assert(ticks != %d);\n"
            "    return FSM_CONTINUE;\n"
            "}\n"
            "static const fsm_behaviour only = {.name = \"only\", .run = run};\n"
            "static void build(fsm_builder *builder, const void *context) {\n"
            "    fsm_builder_add_state(builder, &(fsm_state_def){OWN(\"state\"), .behaviour = "
            "&only});\n"
            "    fsm_builder_set_initial(builder, OWN(\"state\"));\n"
            "}\n"
            "static const bot_param params[] = {{BOT_FIELD(struct context, %s_knob), 1}, {0}};\n"
            "static const bot_def bot = {\"test\", sizeof(struct context), params, .build = "
            "build};\n"
            "BOT_EXPORT(bot);\n",
            name, name, last, name));
}

FSM_TEST_WITHIN(a_folder_has_all_of_its_own_machine_and_nothing_of_another, 60)
{
    static const char *const names[] = {"ann", "bob", "cyd", "dee"};
    MATCH(write_student("ann", 0), write_student("bob", 30), write_student("cyd", 10),
          write_bot("dee.c", "dee_typo;"), "hunter", "--opponents=fight", "--free-for-all=5",
          "--seconds=40", "--confine");
    ck_assert_ptr_null(strstr(PAGES(0, NULL).err, "warning"));
    for (size_t own = 0; own < 4; own++) {
        const char *text = all_of(names[own]);
        for (size_t other = 0; other < 4; other++) {
            bool is_shown = strstr(text, text_format("%s_", names[other]));
            ck_assert_msg(is_shown == (own == other), "%s in the folder of %s", names[other],
                          names[own]);
        }
        ck_assert_ptr_null(strstr(text, scratch_path("")));
    }
    ASSERT_CONTAINS(all_of("ann"), "\"ann_knob\":1");
    ASSERT_CONTAINS(page_of("ann"), ">ann_state<");
    ASSERT_CONTAINS(page_of("ann"), ">ann_measure<");
    ASSERT_CONTAINS(page_of("ann"), "<b>ann</b> scored 0");
    ASSERT_CONTAINS(page_of("bob"), "Place <b>4</b> of 5");
    ASSERT_CONTAINS(page_of("bob"), ">bob_state</td><td class=name>run</td><td>2</td>");
    ASSERT_CONTAINS(page_of("bob"), "<pre>\nbob_output &#60;b&#62;\n");
    ASSERT_CONTAINS(page_of("bob"), "href=lost.html");
    ASSERT_CONTAINS(all_of("bob"), "Aborted, in bob_state.run\"");
    ASSERT_CONTAINS(page_of("dee"), "<pre>\ndee.c:");
    ck_assert(!exists(file_of("fight", "")) && !exists(file_of("dee", "lost.rec")));
}

FSM_TEST_WITHIN(a_stored_bot_is_confined_even_if_it_played_unconfined, 30)
{
    const char *mark = scratch_path("mark");
    const char *writer = write_bot(
        "writer.c",
        text_format("FILE *file = fopen(\"%s\", \"w\"); if (file) { fclose(file); abort(); }",
                    mark));
    MATCH(writer, "guard", "--seconds=2");
    ck_assert_int_eq(unlink(mark), 0);
    ASSERT_CONTAINS(PAGES(0, NULL).err, "went otherwise");
    ck_assert(!exists(mark));
    ASSERT_CONTAINS(page_of("writer"), "went otherwise than in the tournament");
    ASSERT_CONTAINS(page_of("guard"), "nobody has finished ahead of it");
    ASSERT_CONTAINS(page_of("guard"), ">writer</td><td>100.0%</td>");
}

FSM_TEST_WITHIN(errors_quote_no_neighbour, 30)
{
    MATCH("guard", "hunter", write_bot("needy.c", "void lacking(void); lacking();"),
          write_bot("typo.c", "secret_idea;"), "--seconds=1");
    PAGES(0, NULL);
    ck_assert_ptr_null(strstr(page_of("needy"), "secret_idea"));
    ASSERT_CONTAINS(page_of("needy"), "undefined symbol: lacking");
    ASSERT_CONTAINS(page_of("typo"), "secret_idea");
}

FSM_TEST(a_forfeit_is_shown_only_if_most_games_end_so)
{
    MATCH("guard", "hunter", "--seconds=1");
    results_query(DB, "UPDATE sides SET points = bot - 1; INSERT INTO forfeits VALUES (1, 1, "
                      "'hang', NULL, 1, NULL, NULL, '')");
    PAGES(0, NULL);
    ASSERT_CONTAINS(page_of("guard"), "<p>Game 2: ");
    results_query(DB, "INSERT INTO forfeits VALUES (2, 2, 'hang', NULL, 0, NULL, NULL, '')");
    PAGES(0, NULL);
    ASSERT_CONTAINS(page_of("guard"), "<p>Game 1: ");
}

FSM_TEST(results_of_another_version_get_pages_without_recordings)
{
    MATCH("guard", "hunter", "--seconds=1");
    results_query(DB, "UPDATE sides SET points = bot - 1");
    PAGES(0, NULL);
    ck_assert(exists(file_of("guard", "lost.rec")));
    results_query(DB, "UPDATE experiment SET version = '9.9'");
    ASSERT_CONTAINS(PAGES(0, NULL).err, "the pages have no recordings");
    ASSERT_CONTAINS(page_of("guard"), "no recording, since the games were played by Botwright 9.9");
    ck_assert(!exists(file_of("guard", "lost.rec")) && !exists(file_of("guard", "lost.html")));
}

FSM_TEST(any_name_gets_a_safe_folder_of_its_own)
{
    MATCH("guard", "hunter", "--seconds=1");
    results_query(DB, "INSERT INTO set_aside VALUES ('../<up>', '', 'a'), ('..', '', 'b'), ('-', "
                      "'', 'c'), ('GUARD', '', 'd'), ('Zoë', '', 'e'), ('hunter', '', 'f')");
    PAGES(0, NULL);
    ck_assert_str_eq(run_to_status(0, ARGS("env", "LC_ALL=C", "ls", scratch_path("pages"))).out,
                     "GUARD-2\nZoë\n_\n_-2\n_up_\nguard\nhunter\n");
    ASSERT_CONTAINS(page_of("_up_"), "<h1>../&#60;up&#62;</h1>");
    ASSERT_CONTAINS(page_of("hunter"), "those of the entry before it");
}

FSM_TEST(a_foreign_file_stops_all_writing_unless_it_is_forced)
{
    MATCH("guard", "hunter", "--seconds=1");
    PAGES(0, NULL);
    unlink(file_of("guard", "index.html"));
    scratch_write("pages/hunter/index.html", "my notes");
    ASSERT_CONTAINS(PAGES(2, NULL).err, "--force");
    ck_assert(!exists(file_of("guard", "index.html")) &&
              strcmp(page_of("hunter"), "my notes") == 0);
    PAGES(0, "--force");
    ASSERT_CONTAINS(page_of("hunter"), "<h1>hunter</h1>");
}
