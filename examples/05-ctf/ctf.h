// One player of a capture-the-flag team. Run three: `botwright run ctf --count 3 --team red`.
#ifndef CTF_H
#define CTF_H

#include <botwright/bot.h>

enum role {
    TAKER,
    HUNTER,
    DEFENDER,
    ROLES
};

/// Where a flag that is away from its base was last seen, by this bot or by a team-mate.
struct sighting {
    bool is_fresh;
    bot_vec position;
    fsm_time time, told_at;
    bot_flag_state state;
};

struct ctf {
    float role;  ///< Below zero, it goes by its place in the team.
    float leash; ///< Seconds.
    struct sighting ours, theirs;
};

extern const bot_def ctf;

// radio.c

void share_sightings(bot_agent *me);

// senses.c

enum role choose_role(const bot_agent *me);
extern const fsm_condition is_role[ROLES];
extern const fsm_condition is_alone, our_flag_is_away, flag_is_within_reach, fight_is_due;

bool find_our_base(const bot_agent *me, bot_vec *point);
bool find_our_flag(const bot_agent *me, bot_vec *point);
bool find_their_flag(const bot_agent *me, bot_vec *point);

/// The one with our flag if it is in sight, and otherwise the nearest.
const bot_player *choose_enemy(const bot_agent *me);

// posts.c

extern const fsm_behaviour keep_watch;

#endif
