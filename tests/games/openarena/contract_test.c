// The connector keeps the contract against the real server.
#include <botwright/bot/contract.h>
#include <botwright/connectors.h>

static bot_status join(void *user, bot_connector *connector, bot_error *error)
{
    (void)user;
    bot_join_options options = {.timeout = FSM_SECONDS(20)};
    return bot_connect("openarena:dm4ish", &options, connector, error);
}

static const bot_contract openarena = {join};
BOT_CONTRACT_TESTS(openarena, &openarena)
