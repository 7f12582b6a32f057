#include "connectors/net/address.h"

#include <botwright/connectors.h>
#include <botwright/fsm/check.h>

#include <string.h>

FSM_TEST(reads_host_and_port)
{
    struct address address;
    ck_assert_int_eq(address_parse("localhost:8080/", 1, &address, NULL), BOT_OK);
    ck_assert_str_eq(address.host, "localhost");
    ck_assert_int_eq(address.port, 8080);
    ck_assert_int_eq(address_parse("[::1]", 27960, &address, NULL), BOT_OK);
    ck_assert_str_eq(address.host, "::1");
    ck_assert_int_eq(address.port, 27960);
}

FSM_TEST(refuses_what_is_no_address)
{
    const char *bad[] = {"", ":80", "a:", "a:0", "a:65536", "a:-1", "a:80x", "a/b", "[::1", "a b"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        struct address address;
        ck_assert_msg(address_parse(bad[i], 1, &address, NULL) == BOT_ERROR_ARGUMENT, "%s", bad[i]);
    }
}

FSM_TEST(an_unknown_scheme_lists_the_known_ones)
{
    bot_connector connector;
    bot_error error;
    ck_assert_int_eq(bot_connect("quake:e1m1", NULL, &connector, &error), BOT_ERROR_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(error.message, "\"quake:e1m1\"; use arena:MAP"));
}
