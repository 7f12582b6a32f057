#include "tests/fuzz/play.h"

const char *play_record_path;

static int play_ticks(const bot_connector *connector, int ticks)
{
    bot_observation observation;
    bot_error error;
    if (connector->sense(connector->user, &observation, &error) != BOT_OK) {
        return 0;
    }
    const bot_def *bot = observation.features & BOT_FEATURE_UNITS ? &fuzz_commander : &fuzz_fighter;
    bot_client_options options = {.field_of_view = 360};
    if (play_record_path) {
        FUZZ_REQUIRE(!bot_recorder_open(&(bot_recorder_options){play_record_path},
                                        &options.recorder, &error));
    }
    bot_client *client;
    FUZZ_REQUIRE(bot_client_create(bot, &options, &client, &error) == BOT_OK);
    int played = 0;
    if (!bot_client_observe(client, &observation, &error) &&
        !connector->act(connector->user, bot_client_decide(client), &error)) {
        do {
            played++;
        } while (played < ticks && !bot_client_is_done(client) &&
                 !bot_client_tick(client, connector, &error));
    }
    bot_client_destroy(client);
    bot_recorder_close(options.recorder, NULL);
    return played;
}

bool play(const char *url, const bot_join_options *options, int ticks)
{
    bot_connector connector;
    bot_error error = {0};
    if (bot_connect(url, options, &connector, &error) != BOT_OK) {
        FUZZ_REQUIRE(*error.message);
        return false;
    }
    int played = play_ticks(&connector, ticks);
    connector.close(connector.user);
    return played > 0;
}
