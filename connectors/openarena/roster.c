#include "connectors/openarena/roster.h"

// In the `scores` command, after the count of players.
#define NUMBERS_BEFORE_PLAYERS 3
#define NUMBERS_AFTER_SCORE 13

static void describe(struct oa_roster *roster, int32_t slot, const char *info)
{
    struct oa_member *member = &roster->members[slot];
    if (*info && !member->present) {
        member->line = (bot_score){.id = {(uint32_t)slot + 1, member->line.id.generation + 1}};
    }
    member->present = *info != '\0';
    if (member->present) {
        char name[BOT_TEXT_SIZE];
        oa_info_text(info, "n", name, sizeof name);
        oa_text_plain(member->line.name, sizeof member->line.name, name);
        int32_t team = oa_info_number(info, "t", BOT_TEAM_NONE);
        member->line.team =
            team == BOT_TEAM_RED || team == BOT_TEAM_BLUE ? (bot_team)team : BOT_TEAM_NONE;
        member->spectator = team == OA_TEAM_SPECTATOR;
    }
}

void oa_roster_reload(struct oa_roster *roster, const struct oa_stream *stream)
{
    roster->own_slot = stream->slot;
    for (int32_t slot = 0; slot < OA_SLOTS; slot++) {
        describe(roster, slot, oa_stream_config(stream, OA_CONFIG_PLAYERS + slot));
        roster->members[slot].line.score = 0;
    }
}

static void skip_numbers(const char **cursor, int count)
{
    while (count-- > 0) {
        oa_next_number(cursor);
    }
}

static void read_scores(struct oa_roster *roster, const char *numbers)
{
    int32_t count = oa_next_number(&numbers);
    skip_numbers(&numbers, NUMBERS_BEFORE_PLAYERS);
    for (; count > 0 && *numbers; count--) {
        int32_t slot = oa_next_number(&numbers);
        int32_t score = oa_next_number(&numbers);
        skip_numbers(&numbers, NUMBERS_AFTER_SCORE);
        if (slot >= 0 && slot < OA_SLOTS) {
            roster->members[slot].line.score = score;
        }
    }
}

void oa_roster_hear(struct oa_roster *roster, const char *command)
{
    if (oa_accept_word(&command, "scores")) {
        read_scores(roster, command);
        return;
    }
    int32_t index = oa_accept_word(&command, "cs") ? oa_next_number(&command) : 0;
    if (index >= OA_CONFIG_PLAYERS && index < OA_CONFIG_PLAYERS + OA_SLOTS) {
        char info[OA_COMMAND_SIZE];
        oa_next_word(&command, info, sizeof info);
        describe(roster, index - OA_CONFIG_PLAYERS, info);
    }
}

const bot_score *oa_roster_line(const struct oa_roster *roster, int32_t slot)
{
    static const bot_score nobody;
    return slot >= 0 && slot < OA_SLOTS ? &roster->members[slot].line : &nobody;
}
