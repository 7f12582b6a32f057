// The machine. Each role is a machine of its own within "duty". A fight interrupts any of them, and
// "resume" leads back to the very state that was interrupted.
#include "ctf.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define AFTERWARDS .kind = FSM_NORMAL

static const bot_gunnery gunnery = {.choose = choose_enemy};
static const bot_destination to_our_base = {.find = find_our_base};
static const bot_destination to_our_flag = {.find = find_our_flag};
static const bot_destination to_their_flag = {.find = find_their_flag};

static void add(fsm_builder *builder, const fsm_state_def *states, size_t state_count,
                const fsm_transition_def *transitions, size_t transition_count)
{
    for (size_t i = 0; i < state_count; i++) {
        fsm_builder_add_state(builder, &states[i]);
    }
    for (size_t i = 0; i < transition_count; i++) {
        fsm_builder_add_transition(builder, &transitions[i]);
    }
}

/// Arms itself, takes their flag and brings it home.
static void build_taker(fsm_builder *builder, const bot_errand *errand)
{
    const fsm_state_def states[] = {
        {"taker", "duty", .initial = "arm"},
        {"arm", "taker", .behaviour = &bot_collect_state, .data = errand},
        {"raid", "taker", .behaviour = &bot_go_to_state, .data = &to_their_flag},
        {"carry", "taker", .behaviour = &bot_go_to_state, .data = &to_our_base},
        {"hold", "taker", .behaviour = &keep_watch},
        {"snatch", "taker", .behaviour = &bot_go_to_state, .data = &to_our_flag},
        {"seek", "taker", .behaviour = &bot_go_to_state, .data = &to_our_flag},
    };
    const fsm_transition_def transitions[] = {
        {"arm", "carry", .when = {.test = &bot_has_flag}},
        {"arm", "raid", AFTERWARDS},
        {"raid", "carry", .when = {.test = &bot_has_flag}},
        {"raid", "arm", AFTERWARDS},
        {"carry", "arm", .when = {.unless = &bot_has_flag}},
        {"carry", "snatch", .when = {.test = &flag_is_within_reach}},
        {"carry", "hold", AFTERWARDS, .when = {.test = &our_flag_is_away}},
        {"carry", "carry", AFTERWARDS},
        {"hold", "carry", .when = {.unless = &our_flag_is_away}},
        {"hold", "snatch", .when = {.test = &flag_is_within_reach}},
        {"hold", "seek", .when = {.test = &is_alone}},
        {"hold", "carry", AFTERWARDS},
        {"seek", "carry", .when = {.unless = &our_flag_is_away}},
        {"seek", "carry", AFTERWARDS},
        {"snatch", "carry", .when = {.unless = &flag_is_within_reach}},
        {"snatch", "carry", AFTERWARDS},
    };
    add(builder, states, COUNT(states), transitions, COUNT(transitions));
}

/// Gets our flag back. While that is safe, it goes along with the taker.
static void build_hunter(fsm_builder *builder, const bot_errand *errand)
{
    const fsm_state_def states[] = {
        {"hunter", "duty", .initial = "equip"},
        {"equip", "hunter", .behaviour = &bot_collect_state, .data = errand},
        {"escort", "hunter", .behaviour = &bot_go_to_state, .data = &to_their_flag},
        {"chase", "hunter", .behaviour = &bot_go_to_state, .data = &to_our_flag},
    };
    const fsm_transition_def transitions[] = {
        {"equip", "chase", AFTERWARDS, .when = {.test = &our_flag_is_away}},
        {"equip", "chase", .when = {.test = &flag_is_within_reach}},
        {"equip", "escort", AFTERWARDS},
        {"escort", "chase", .when = {.test = &our_flag_is_away}},
        {"escort", "equip", AFTERWARDS},
        {"chase", "equip", .when = {.unless = &our_flag_is_away}},
        {"chase", "equip", AFTERWARDS},
    };
    add(builder, states, COUNT(states), transitions, COUNT(transitions));
}

/// Stays by our flag, but for short errands, and runs after whoever takes it.
static void build_defender(fsm_builder *builder, const bot_errand *errand)
{
    const fsm_state_def states[] = {
        {"defender", "duty", .initial = "restock"},
        {"restock", "defender", .behaviour = &bot_collect_state, .data = errand},
        {"guard", "defender", .behaviour = &keep_watch},
        {"recover", "defender", .behaviour = &bot_go_to_state, .data = &to_our_flag},
    };
    const fsm_transition_def transitions[] = {
        {"restock", "recover", .when = {.test = &our_flag_is_away, .in_state_for = FSM_SECONDS(1)}},
        {"restock", "guard", AFTERWARDS},
        {"guard", "recover", .when = {.test = &our_flag_is_away}},
        {"guard", "restock", AFTERWARDS},
        {"recover", "guard", .when = {.unless = &our_flag_is_away}},
        {"recover", "restock", AFTERWARDS},
    };
    add(builder, states, COUNT(states), transitions, COUNT(transitions));
}

static void build(fsm_builder *builder, const void *context)
{
    const fsm_state_def states[] = {
        {"duty", .initial = "muster", .behaviour = &bot_shoot_state, .data = &gunnery},
        {"resume", "duty", FSM_STATE_DEEP_HISTORY},
        {"muster", "duty"},
        {"fight", .behaviour = &bot_attack_state, .data = &gunnery},
    };
    const fsm_transition_def transitions[] = {
        {"muster", "taker", .when = {.test = &is_role[TAKER]}},
        {"muster", "hunter", .when = {.test = &is_role[HUNTER]}},
        {"muster", "defender", .when = {.test = &is_role[DEFENDER]}},
        {"taker", "muster", .when = {.unless = &is_role[TAKER]}},
        {"hunter", "muster", .when = {.unless = &is_role[HUNTER]}},
        {"defender", "muster", .when = {.unless = &is_role[DEFENDER]}},

        {"duty", "fight", .when = {.test = &fight_is_due}},
        {"fight", "resume", .when = {.unless = &fight_is_due, .held_for = FSM_MS(500)}},
        {"fight", "resume", AFTERWARDS},
    };
    add(builder, states, COUNT(states), transitions, COUNT(transitions));
    fsm_builder_set_initial(builder, "duty");

    const bot_errand errand = {.seconds = ((const struct ctf *)context)->leash};
    build_taker(builder, &errand);
    build_hunter(builder, &errand);
    build_defender(builder, &errand);
}

static const bot_param params[] = {
    {BOT_FIELD(struct ctf, role), -1, -1, DEFENDER,
     .help = "0 taker, 1 hunter, 2 defender; -1 by its place in the team"},
    {BOT_FIELD(struct ctf, leash), 4, 1, 60,
     .help = "seconds that it will go out of its way for an item"},
    {0},
};

const bot_def ctf = {
    .name = "ctf",
    .context_size = sizeof(struct ctf),
    .params = params,
    .needs = BOT_FEATURE_ROUTES | BOT_FEATURE_WEAPONS | BOT_FEATURE_FLAGS,
    .build = build,
    .sense = share_sightings,
};

BOT_EXPORT(ctf);
