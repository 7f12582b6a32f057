// The connector keeps the contract against the real game.
#include <botwright/bot/contract.h>
#include <botwright/connectors.h>

static bot_status join(void *user, bot_connector *connector, bot_error *error)
{
    (void)user;
    return bot_connect("zeroad:archers", &(bot_join_options){.game.opponents = "idle"}, connector,
                       error);
}

static const bot_contract zeroad = {join};
BOT_CONTRACT_TESTS(zeroad, &zeroad)
