#include "connectors/openarena/requests.h"

#include "connectors/openarena/events.h"

#include <stdio.h>

// The server's own intervals, with a margin for uneven delays on the way.
#define FLOOD_INTERVAL FSM_MS(1200)
#define TEAM_INTERVAL FSM_MS(5500)

#define SCORES_INTERVAL FSM_MS(500)

void oa_requests_say(struct oa_requests *requests, const char *text)
{
    if (*text && requests->chat_taken - requests->chat_sent < OA_MAX_WAITING_CHAT) {
        oa_text_defuse(requests->chat[requests->chat_taken++ % OA_MAX_WAITING_CHAT], OA_CHAT_SIZE,
                       text);
    }
}

bool oa_requests_seated(const struct oa_requests *requests, const struct oa_match *match)
{
    const struct oa_player *player = &match->snapshot.player;
    bool any_team = !requests->team || !(match->level->features & BOT_FEATURE_TEAMS);
    return !oa_player_is_spectator(player) &&
           (any_team || player->tallies[OA_TALLY_TEAM] == (int32_t)requests->team);
}

bool oa_requests_ask_for_team(struct oa_requests *requests, const struct oa_match *match,
                              struct oa_client *client)
{
    // In a team game "free" leaves the choice to the server, which evens the teams out.
    static const char *const commands[] = {"team free", "team red", "team blue"};
    requests->team_at = match->time + TEAM_INTERVAL;
    return oa_client_command(client, commands[requests->team]);
}

static bool ask_for_team(struct oa_requests *requests, const struct oa_match *match,
                         struct oa_client *client)
{
    return !oa_requests_seated(requests, match) && match->time >= requests->team_at &&
           oa_requests_ask_for_team(requests, match, client);
}

static bool pass_on_chat(struct oa_requests *requests, struct oa_match *match,
                         struct oa_client *client)
{
    if (requests->chat_sent == requests->chat_taken) {
        return false;
    }
    const char *text = requests->chat[requests->chat_sent % OA_MAX_WAITING_CHAT];
    char command[OA_ORDER_SIZE];
    snprintf(command, sizeof command, "say \"%s\"", text);
    if (!oa_client_command(client, command)) {
        return false;
    }
    oa_events_note_said(match, text);
    requests->chat_sent++;
    return true;
}

static bool ask_for_scores(struct oa_requests *requests, struct oa_match *match,
                           struct oa_client *client)
{
    if (!match->scores_stale || match->time < requests->scores_at ||
        !oa_client_command(client, "score")) {
        return false;
    }
    match->scores_stale = false;
    requests->scores_at = match->time + SCORES_INTERVAL;
    return true;
}

void oa_requests_make(struct oa_requests *requests, struct oa_match *match,
                      struct oa_client *client)
{
    const char *info = oa_stream_config(match->stream, OA_CONFIG_SERVER);
    bool paced = oa_info_number(info, "sv_floodProtect", 1) != 0;
    // The server's second starts when it gets a command, which may be long after we first sent it.
    if (paced && client->commands_acknowledged != client->command_count) {
        requests->next_at = match->time + FLOOD_INTERVAL;
    }
    if (match->time < requests->next_at) {
        return;
    }
    bool asked = ask_for_team(requests, match, client) || pass_on_chat(requests, match, client) ||
                 ask_for_scores(requests, match, client);
    if (asked && paced) {
        requests->next_at = match->time + FLOOD_INTERVAL;
    }
}
