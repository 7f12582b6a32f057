// An experiment at each of its limits, and one beyond.
#include "lab/match/experiment.h"
#include "tests/lab/match/support.h"
#include "tests/support/text.h"

static bot_error error;

static bot_status read_experiment(const char *text)
{
    static struct experiment experiment;
    memset(&experiment, 0, sizeof experiment);
    bot_status status =
        experiment_read_file(&experiment, scratch_write("a.experiment", text), &error);
    return status ? status : experiment_complete(&experiment, &error);
}

static void expect_edge(const char *within, const char *beyond, const char *words)
{
    ck_assert_msg(!read_experiment(within), "%s", error.message);
    ck_assert_int_ne(read_experiment(beyond), BOT_OK);
    ASSERT_CONTAINS(error.message, words);
}

/// After `head` may come `most` such lines.
static void expect_lines(const char *head, const char *line, size_t most, const char *words)
{
    expect_edge(text_format("%s%s", head, text_repeat(line, most)),
                text_format("%s%s", head, text_repeat(line, most + 1)), words);
}

/// After `head` may come a number of up to `most`.
static void expect_number(const char *head, long most, const char *words)
{
    expect_edge(text_format("bot a\nbot b\n%s %ld", head, most),
                text_format("bot a\nbot b\n%s %ld", head, most + 1), words);
}

FSM_TEST(the_lists_of_an_experiment_hold_at_their_edges)
{
    expect_lines("games 2\n", "bot b#\n", 128, "at most 128 entrants");
    expect_lines("games 2\nbot a\nsweep p", " #", 128, "at most 128 values");
    expect_lines("bot a\n", "server arena:m#\n", 64, "at most 64 servers");
    expect_lines("bot a\nname A\n", "set p# 1\n", 32, "at most 32 parameters set");
    expect_lines("bot a\nname A\n", "off s#\n", 32, "at most 32 things switched off");
    expect_lines("bot a\n", "sweep p# 1 2\n", 4, "at most 4 parameters can be swept");
    expect_lines("bot a\nname ", "x", 127, "at most 127 bytes");
    expect_lines("bot a\ntitle ", "x", 255, "at most 255 bytes");
}

FSM_TEST(the_numbers_of_an_experiment_hold_at_their_edges)
{
    expect_number("games", 100000000, "from 1 to 100000000");
    expect_number("seconds", 86400, "from 0.01 to 86400");
    expect_number("mode tdm\nteam-size", 16, "from 1 to 16");
    expect_number("score-limit", 1000000, "from 1 to 1000000");
    expect_number("sprt 0", 1000, "from -1000 to 1000");
    expect_edge("bot a\nbot b\nbot c\ngames 33333332", "bot a\nbot b\nbot c\ngames 33333333",
                "at most 100000000 games in all");
}
