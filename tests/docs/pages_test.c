// The manual agrees with itself and with the public headers.
#include "tests/support/process.h"
#include "tests/support/scratch.h"

#include <botwright/fsm/check.h>

#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define LIST_PUBLIC_WORDS                                                                       \
    "grep -rhoiE '\\<(fsm|bot)_\\w*' fsm/include bot/include connectors/include lab/include | " \
    "sort -u"

static void for_each(const char *pattern, void (*visit)(const char *path, const char *text))
{
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        visit(found.gl_pathv[i], scratch_read(found.gl_pathv[i], NULL));
    }
    globfree(&found);
}

static void for_each_page(void (*visit)(const char *path, const char *text))
{
    for_each("README.md", visit);
    for_each("docs/*.md", visit);
}

static const char *output_of(const char *command)
{
    struct process process = process_run(ARGS("sh", "-c", command), NULL);
    ck_assert_msg(process.status == 0, "%s: %.500s", command, process.err);
    return process.out;
}

static bool has_heading(const char *page, const char *anchor, size_t length)
{
    for (const char *at = page; (at = strstr(at, "\n#"));) {
        char made[256];
        size_t size = 0;
        for (at += 1 + strspn(at + 1, "# "); *at != '\n' && size < sizeof made; at++) {
            if (isalnum((unsigned char)*at) || strchr(" -_", *at)) {
                made[size++] = (char)(*at == ' ' ? '-' : tolower((unsigned char)*at));
            }
        }
        if (size == length && memcmp(made, anchor, length) == 0) {
            return true;
        }
    }
    return false;
}

static void check_links(const char *page, const char *text)
{
    for (const char *at = text; (at = strstr(at, "]("));) {
        at += strlen("](");
        if (strncmp(at, "http", 4) == 0) {
            continue;
        }
        char path[PATH_MAX];
        int length = (int)strcspn(at, "#)");
        snprintf(path, sizeof path, "%s/%.*s", strchr(page, '/') ? "docs" : ".", length, at);
        ck_assert_msg(!access(path, F_OK), "%s links to %s", page, path);
        const char *anchor = at + length + 1;
        ck_assert_msg(at[length] != '#' || has_heading(length ? scratch_read(path, NULL) : text,
                                                       anchor, strcspn(anchor, ")")),
                      "%s links to %.*s", page, (int)strcspn(at, ")"), at);
    }
}

FSM_TEST(links_lead_to_files_and_headings)
{
    for_each_page(check_links);
}

static void check_listed(const char *page, const char *text)
{
    (void)text;
    ck_assert_msg(strstr(scratch_read("README.md", NULL), page), "README.md lacks %s", page);
}

FSM_TEST(the_readme_lists_every_page)
{
    for_each("docs/*.md", check_listed);
}

static void check_compiled(const char *page, const char *text)
{
    char command[PATH_MAX];
    ck_assert_msg(!strstr(text, "\n```c\n"), "%s has C that is in no file", page);
    if (strstr(text, "\n```c ")) {
        snprintf(command, sizeof command, "grep -rq %s tests/docs tests/install", page);
        output_of(command);
    }
}

FSM_TEST(a_test_follows_every_page_that_has_c)
{
    for_each_page(check_compiled);
}

/// Every word in the public headers that begins as our names do, each on a line.
static const char *public_words;

static void check_names(const char *page, const char *text)
{
    for (const char *at = text; (at = strchr(at, '`'));) {
        at++;
        bool is_ours = !strncasecmp(at, "fsm_", 4) || !strncasecmp(at, "bot_", 4);
        char line[256];
        snprintf(line, sizeof line, "\n%.*s\n", (int)strspn(at, WORD), at);
        ck_assert_msg(!is_ours || strstr(public_words, line), "%s names%swhich no header has", page,
                      line);
    }
}

FSM_TEST(pages_name_only_what_the_headers_have)
{
    public_words = output_of("echo; " LIST_PUBLIC_WORDS);
    for_each_page(check_names);
}

FSM_TEST(every_name_of_a_release_is_still_in_the_headers)
{
    ck_assert_str_eq(output_of("export LC_ALL=C; " LIST_PUBLIC_WORDS
                               " | comm -13 - tests/samples/names-0.1.txt"),
                     "");
}

static void check_indexed(const char *header, const char *text)
{
    const char *index = scratch_read("docs/api.md", NULL);
    ck_assert_msg(strstr(index, header), "docs/api.md lacks %s", header);
    for (const char *at = text; (at = strstr(at, "_API ")); at++) {
        const char *end = at + strcspn(at, "(;"), *name = end;
        while (strchr(WORD, name[-1])) {
            name--;
        }
        char quoted[256];
        snprintf(quoted, sizeof quoted, "`%.*s`", (int)(end - name), name);
        bool is_function = at[-4] == '\n' && *end == '(';
        ck_assert_msg(!is_function || strstr(index, quoted), "docs/api.md lacks %s", quoted);
    }
}

FSM_TEST(the_reference_lists_every_header_and_function)
{
    for_each("fsm/include/botwright/*/*.h", check_indexed);
    for_each("bot/include/botwright/*/*.h", check_indexed);
    for_each("connectors/include/botwright/*.h", check_indexed);
    for_each("lab/include/botwright/*.h", check_indexed);
}
