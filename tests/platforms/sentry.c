#include "probe.h"

#include <inttypes.h>

/// A snapshot holds this byte for byte, so it has no pointer, no long and no padding.
struct walk {
    double pace;
    fsm_time lasts;
    float speed;
    int laps;
    int32_t steps;
    bool is_quiet;
    char route[11];
};

static fsm_outcome walk(const fsm_tick *tick, void *data)
{
    struct walk *walk = data;
    fprintf(tick->context, "step %" PRId32 " of %s: pace %.17g, speed %.9g, %d laps, quiet %d\n",
            ++walk->steps, walk->route, walk->pace, walk->speed, walk->laps, walk->is_quiet);
    return tick->in_state < walk->lasts ? FSM_CONTINUE : walk->steps % 3 ? FSM_DONE : FSM_FAILED;
}

static bool is_on_the_beat(const fsm_tick *tick, void *data)
{
    (void)data;
    return tick->now / FSM_MS(100) % 2;
}

static bool is_night(const fsm_tick *tick, const void *user)
{
    (void)user;
    return tick->now / FSM_SECONDS(7) % 2;
}

static const fsm_field walk_fields[] = {
    FSM_FIELD(struct walk, pace, FSM_FIELD_DOUBLE),
    FSM_FIELD(struct walk, lasts, FSM_FIELD_TIME),
    FSM_FIELD(struct walk, speed, FSM_FIELD_FLOAT),
    FSM_FIELD(struct walk, laps, FSM_FIELD_INT),
    FSM_FIELD(struct walk, is_quiet, FSM_FIELD_BOOL),
    FSM_FIELD(struct walk, route, FSM_FIELD_TEXT),
    {0},
};

static const fsm_behaviour walking = {"walk", sizeof(struct walk), .run = walk,
                                      .is_cleaned = is_on_the_beat, .fields = walk_fields};
static const fsm_behaviour shifting = {"shift", .is_ready = is_on_the_beat};
static const fsm_behaviour *const behaviours[] = {&walking, &shifting, NULL};
static const fsm_condition night = {"night", is_night};
static const fsm_condition *const conditions[] = {&night, NULL};
const fsm_bindings sentry_bindings = {behaviours, conditions};

static void add_inputs(fsm_builder *builder)
{
    const fsm_param_def params[] = {
        {"health", FSM_PARAM_FLOAT, 100}, {"threat", FSM_PARAM_FLOAT, 0.1F},
        {"armed", FSM_PARAM_BOOL, 1},     {"noise", FSM_PARAM_TRIGGER},
        {"range", FSM_PARAM_FLOAT, 1e9F},
    };
    // A fused multiply-add would give "healed" another last digit.
    const fsm_constant_def constants[] = {
        {"hurt", 33.3F, 0, 100},
        {"healed", .of = "hurt", .times = 3.3F, .plus = -60.1F},
        {"patience", 0.35F, 0.1F, 10},
        {"curiosity", 0.6F, 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(params); i++) {
        fsm_builder_add_param(builder, &params[i]);
    }
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        fsm_builder_add_constant(builder, &constants[i]);
    }
}

static void add_states(fsm_builder *builder)
{
    const fsm_value_def on_patrol[] = {
        {"pace", .number = 0.1 + 0.2},
        {"lasts", .number = 0.7},
        {"speed", FSM_VALUE_CONSTANT, .text = "healed"},
        {"laps", .number = -3},
        {"route", FSM_VALUE_TEXT, .text = "the wall"},
        {0},
    };
    const fsm_value_def on_search[] = {
        {"pace", .number = 1.5e-30},
        {"lasts", FSM_VALUE_CONSTANT, .text = "patience"},
        {"laps", FSM_VALUE_CONSTANT, .text = "hurt"},
        {"is_quiet", FSM_VALUE_BOOL, 1},
        {"route", FSM_VALUE_TEXT, .text = "the caf\xc3\xa9"},
        {0},
    };
    const fsm_state_def states[] = {
        {"awake", .kind = FSM_STATE_PARALLEL},
        {"mind", "awake", .initial = "duty"},
        {"duty", "mind", .initial = "idle"},
        {"as before", "duty", FSM_STATE_DEEP_HISTORY},
        {"idle", "duty"},
        {"round", "duty", .initial = "patrol"},
        {"patrol", "round", .behaviour_name = "walk", .values = on_patrol},
        {"search", "round", .behaviour_name = "walk", .values = on_search},
        {"back", "round", FSM_STATE_FINAL},
        {"fight", "mind", .initial = "aim"},
        {"as it was", "fight", FSM_STATE_HISTORY},
        {"aim", "fight"},
        {"fire", "fight"},
        {"flee", "mind"},
        {"body", "awake", .initial = "stand"},
        {"stand", "body", .tags = FSM_NAMES("up")},
        {"run", "body", .tags = FSM_NAMES("up", "move")},
        {"kneel", "body", .behaviour_name = "shift"},
        {"lie", "body", .tags = FSM_NAMES("down")},
        {"stunned"},
    };
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        fsm_builder_add_state(builder, &states[i]);
    }
    fsm_builder_set_initial(builder, "awake");
}

static void add_transitions(fsm_builder *builder)
{
    const fsm_transition_def transitions[] = {
        {"idle", "round", {.in_state_for = FSM_MS(100), .in_state_up_to = FSM_MS(900)}},
        {"idle", "search", {"noise", .chance_name = "curiosity"}},
        {"patrol", "search", {.outcome = FSM_FAILED}, FSM_NORMAL},
        {"patrol", "back", {.outcome = FSM_DONE}, FSM_NORMAL},
        {"search", "back", .kind = FSM_NORMAL},
        {"round", "idle", .event = "done.state.round"},
        {"duty", "as it was", {.chance = 0.5F}, .event = "alarm"},
        {"duty", "flee", {"health", FSM_LESS, .value_name = "hurt", .held_for_name = "patience"}},
        {"aim", "fire", {.all = FSM_GUARDS({"armed"}, {"range", FSM_LESS_OR_EQUAL, 2.5e-3F})}},
        {"fire", "aim", {.any = FSM_GUARDS({.test_name = "night"}, {.in_state_for = FSM_MS(250)})}},
        {"fight", "flee", {"threat", FSM_GREATER, .value_name = "health"}, .always = true},
        {"fight", "as before", {.none = FSM_GUARDS({"armed"}), .held_for = FSM_MS(150)}},
        {"flee", "as before", {"health", FSM_GREATER_OR_EQUAL, .value_name = "healed"}},
        {FSM_ANY_STATE, "stunned", {.chance = 0.2F}, .priority = -1, .event = "blast"},
        {"stunned", "awake", {.in_state_for_name = "patience"}},
        {"stand", "run", .on_request = true},
        {"run", "stand", .transit = true},
        {"stand", "kneel", .on_request = true},
        {"kneel", "stand", .on_request = true},
        {"kneel", "lie", .on_request = true},
        {"lie", "kneel", .on_request = true},
    };
    for (size_t i = 0; i < COUNT_OF(transitions); i++) {
        fsm_builder_add_transition(builder, &transitions[i]);
    }
}

fsm_machine *build_sentry(void)
{
    fsm_builder *builder = fsm_builder_create(NULL);
    fsm_builder_bind(builder, &sentry_bindings);
    add_inputs(builder);
    add_states(builder);
    add_transitions(builder);
    fsm_builder_add_request(builder, &(fsm_request_def){"up", 1});
    fsm_builder_add_request(builder, &(fsm_request_def){"move", 2, .duration = 4, .exit = "up"});
    fsm_builder_add_request(builder, &(fsm_request_def){"down", 3, .interrupt = true});
    return finish(builder);
}
