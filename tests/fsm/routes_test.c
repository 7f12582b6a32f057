// Where requests lead: edges, transits, conditions, subsets, switch tables and parts.
#include "tests/fsm/random_machine.h"
#include "tests/fsm/unit.h"

#define SUBSET(subset_name, from, ...)                                                             \
    do {                                                                                           \
        const fsm_subset_rule rules[] = {__VA_ARGS__};                                             \
        fsm_builder_add_subset(                                                                    \
            builder(), &(fsm_subset_def){subset_name, from, rules, sizeof rules / sizeof *rules}); \
    } while (0)

FSM_TEST(the_route_is_the_shortest_and_of_those_has_the_earliest_edge)
{
    STATE("s");
    STATE("long");
    STATE("left");
    STATE("right");
    STATE("goal", TAGS("go"));
    EDGE("s", "long");
    EDGE("s", "right");
    EDGE("s", "left");
    EDGE("long", "left");
    EDGE("left", "goal");
    EDGE("right", "goal");
    REQUEST("go");
    ck_assert_str_eq(route("go"), "right goal");
}

/// The definition itself: a search forwards, edge by edge.
static int32_t search(const fsm_machine *machine, uint32_t from, fsm_request_id request,
                      fsm_subset_id subset, uint32_t came_from[], uint32_t *goal)
{
    fsm_request_info info = fsm_machine_request(machine, request);
    uint32_t queue[RANDOM_MAX_STATES] = {from};
    int32_t lengths[RANDOM_MAX_STATES] = {0};
    came_from[from] = from;
    for (uint32_t i = 0, count = 1; i < count; i++) {
        if (fsm_machine_has_tag(machine, (fsm_state_id){ *goal = queue[i]}, info.tag)) {
            return lengths[i];
        }
        for (uint32_t id = 1; id <= fsm_machine_transition_count(machine); id++) {
            fsm_transition_info edge = fsm_machine_transition(machine, (fsm_transition_id){id});
            const char *first = fsm_machine_only_for(machine, edge.to, 0);
            bool admits = !first || first == info.name ||
                          fsm_machine_only_for(machine, edge.to, 1) == info.name;
            if (edge.on_request && edge.from.index == queue[i] && !came_from[edge.to.index] &&
                admits && fsm_machine_enables(machine, subset, edge.to)) {
                came_from[edge.to.index] = queue[i];
                lengths[count] = lengths[i] + 1;
                queue[count++] = edge.to.index;
            }
        }
    }
    return FSM_NO_ROUTE;
}

FSM_TEST(the_tables_give_what_a_search_forwards_finds)
{
    int hops = 0;
    for (uint64_t seed = 2; seed < 900; seed += 3) {
        fsm_machine *machine = random_machine(seed);
        for (uint32_t id = 1; id <= fsm_machine_transition_count(machine); id++) {
            fsm_transition_info edge = fsm_machine_transition(machine, (fsm_transition_id){id});
            fsm_request_id request = {1 + id % 5};
            fsm_subset_id subset = {id % 2};
            fsm_state_id states[RANDOM_MAX_STATES];
            uint32_t came_from[RANDOM_MAX_STATES + 1] = {0};
            uint32_t at;
            if (!edge.on_request) {
                continue;
            }
            int32_t length =
                fsm_machine_route(machine, edge.from, request, subset, states, RANDOM_MAX_STATES);
            ck_assert_int_eq(length,
                             search(machine, edge.from.index, request, subset, came_from, &at));
            for (; length-- > 0; at = came_from[at], hops++) {
                ck_assert_uint_eq(states[length].index, at);
            }
        }
        fsm_machine_release(machine);
    }
    ck_assert_int_gt(hops, 500);
}

FSM_TEST(a_state_with_a_condition_admits_only_the_requests_on_its_list)
{
    STATE("s");
    STATE("gate", .only_for = FSM_NAMES("quick", "undeclared"));
    STATE("goal", TAGS("quick", "slow"));
    EDGE("s", "gate");
    EDGE("gate", "goal");
    REQUEST("quick");
    REQUEST("slow");
    ck_assert_str_eq(route("quick"), "gate goal");
    ck_assert_str_eq(route("slow"), "none");
}

static void declare_postures(void)
{
    SLOW("stand", TAGS("up"));
    SLOW("kneel", TAGS("low"));
    SLOW("lie", TAGS("low", "down"));
    BOTH_WAYS("stand", "kneel");
    BOTH_WAYS("kneel", "lie");
    REQUEST("up");
    REQUEST("low");
    REQUEST("down");
    SUBSET("laden", NULL, {false, FSM_NAMES("low")});
    SUBSET("lighter", "laden", {true, FSM_NAMES("low")}, {false, FSM_NAMES("low", "down")});
    SUBSET("same", "laden", {true, FSM_NAMES("absent")});
}

FSM_TEST(a_subset_starts_as_its_parent_and_its_last_rule_about_a_state_decides)
{
    declare_postures();
    ck_assert_str_eq(route("down"), "kneel lie");
    use_subset("same");
    ck_assert_str_eq(route("low"), "none");
    use_subset("lighter");
    ck_assert_str_eq(route("low"), "kneel");
    ck_assert_str_eq(route("down"), "none");
}

FSM_TEST(a_barred_request_waits_for_another_subset)
{
    declare_postures();
    use_subset("laden");
    listen_for(FSM_TRACE_WAITING);
    ask(FSM_SWITCH, "down");
    EXPECT_AFTER_STEP("stand");
    ck_assert_str_eq(heard(), "switch down: barred by subset laden");
    use_subset(NULL);
    EXPECT_AFTER_STEP("lie");
}

FSM_TEST(a_new_subset_evicts_neither_the_state_nor_the_route)
{
    declare_postures();
    script("kneel")->unready = true;
    ask(FSM_STATE, "down");
    step();
    use_subset("laden");
    script("kneel")->unready = false;
    EXPECT_AFTER_STEP("lie");
    EXPECT_STANDINGS("state down: arrived");
    ck_assert_str_eq(route("low"), "");
}

FSM_TEST(a_transit_follows_the_route_whatever_the_subset_and_waits_for_run)
{
    STATE("stand");
    ACTOR("dropping", TAGS("down"));
    STATE("lie", TAGS("flat"), .only_for = FSM_NAMES("other"));
    EDGE("stand", "dropping");
    TRANSIT("dropping", "lie");
    REQUEST("down");
    SUBSET("upright", NULL, {false, FSM_NAMES("flat")});
    use_subset("upright");
    ask(FSM_SWITCH, "down");
    EXPECT_STEP("dropping.init dropping.run");
    script("dropping")->answer = FSM_DONE;
    step();
    EXPECT_STEP("dropping.cleanup");
    EXPECT_STATES("lie");
}

FSM_TEST(a_holder_of_a_passing_state_goes_round_once_a_step)
{
    STATE("stand");
    STATE("reloading", TAGS("reload"));
    EDGE("stand", "reloading");
    TRANSIT("reloading", "stand");
    REQUEST("reload");
    step();
    listen_for(FSM_TRACE_ENTER);
    ask(FSM_STATE, "reload");
    for (int i = 0; i < 3; i++) {
        step();
        ck_assert_str_eq(heard(), "enter reloading; enter stand");
    }
    EXPECT_STANDINGS("state reload: cannot hold its state, which a transit leaves");
}

FSM_TEST(a_ring_of_transits_is_cut_off_and_named)
{
    STATE("tick");
    STATE("tock");
    TRANSIT("tick", "tock");
    TRANSIT("tock", "tick");
    listen_for(FSM_TRACE_DEFERRED);
    ck_assert_int_eq(fsm_exec_step(exec(), 1), FSM_WARNING_DEFERRED);
    ck_assert_str_eq(heard(), "cut off after 10000 microsteps, to go on in the next step; "
                              "looping through tock, tick");
}

static void declare_walker(void)
{
    SLOW("stand", TAGS("stop"), .parts = FSM_NAMES("still"));
    SLOW("walk", TAGS("move"), .parts = FSM_NAMES("walk"));
    SLOW("stand_reload", TAGS("reload", "stop"), .parts = FSM_NAMES("still", "reload"));
    SLOW("walk_reload", TAGS("reload", "move"), .parts = FSM_NAMES("walk", "reload"));
    SLOW("lie", TAGS("down"));
    BOTH_WAYS("stand", "walk");
    BOTH_WAYS("stand", "lie");
    EDGE("stand", "stand_reload");
    TRANSIT("stand_reload", "stand");
    TRANSIT("walk_reload", "walk");
    SWITCH("legs", "still", "walk", .by_part = true);
    REQUEST("reload", 35);
    REQUEST("stop", 32, .switch_table = "legs", .switch_back = true);
    REQUEST("move", 30, .switch_table = "legs");
    step();
}

FSM_TEST(a_switch_table_changes_one_part_in_mid_animation_both_ways)
{
    declare_walker();
    script("stand_reload")->unready = script("walk_reload")->unready = true;
    ask(FSM_SWITCH, "reload");
    step();
    listen_for(FSM_TRACE_PART_EXIT | FSM_TRACE_PART_ENTER | FSM_TRACE_EXIT | FSM_TRACE_ENTER |
               FSM_TRACE_TRANSITION);
    ask(FSM_SWITCH, "move");
    step();
    ck_assert_str_eq(heard(), "part 0 exits still; exit stand_reload; "
                              "stand_reload -> walk_reload: for move, by a switch table; "
                              "part 0 enters walk; enter walk_reload");
    ask(FSM_SWITCH, "stop");
    EXPECT_AFTER_STEP("stand_reload");
}

FSM_TEST(a_switch_table_changes_the_rest_of_the_route_and_a_waiting_hop)
{
    REQUEST("down");
    declare_walker();
    ask(FSM_SWITCH, "down");
    step();
    script("lie")->unclean = script("walk_reload")->unready = true;
    ask(FSM_SWITCH, "reload");
    step();
    ask(FSM_SWITCH, "move");
    EXPECT_AFTER_STEP("lie");
    listen_for(FSM_TRACE_ENTER);
    script("lie")->unclean = false;
    step();
    ck_assert_str_eq(heard(), "enter walk; enter walk_reload");
}

FSM_TEST(a_switch_table_does_not_take_a_state_from_a_stronger_holder)
{
    declare_walker();
    ask(FSM_STATE, "stop");
    step();
    ask(FSM_JOB, "move");
    EXPECT_AFTER_STEP("stand");
}

FSM_TEST(every_part_is_entered_at_the_start_and_left_at_the_stop)
{
    STATE("s", .parts = FSM_NAMES("legs", "arms"));
    listen_for(FSM_TRACE_PART_EXIT | FSM_TRACE_PART_ENTER);
    step();
    fsm_exec_stop(exec());
    ck_assert_str_eq(
        heard(), "part 0 enters legs; part 1 enters arms; part 0 exits legs; part 1 exits arms");
}

static void count(const fsm_trace *trace, void *user)
{
    *(int *)user += trace->kind == FSM_TRACE_ENTER ? 1 : 100;
}

FSM_TEST(any_number_of_listeners_hear_each_entry_and_exit)
{
    declare_postures();
    fsm_observer listeners[50];
    int counts[50] = {0};
    for (int i = 0; i < 50; i++) {
        listeners[i] = (fsm_observer){count, &counts[i], FSM_TRACE_ENTER | FSM_TRACE_EXIT};
        fsm_exec_add_observer(exec(), &listeners[i]);
    }
    ask(FSM_SWITCH, "down");
    step();
    for (int i = 0; i < 50; i++) {
        ck_assert_int_eq(counts[i], 203);
        fsm_exec_remove_observer(exec(), &listeners[i]);
    }
}

FSM_TEST(requests_can_drive_one_region_and_tags_of_all_active_states_count)
{
    STATE("unit", .kind = FSM_STATE_PARALLEL, TAGS("alive"));
    STATE("mind", "unit");
    STATE("body", "unit");
    STATE("stand", "body");
    STATE("lie", "body", TAGS("down"));
    STATE("crawl", "lie");
    EDGE("stand", "lie");
    REQUEST("down");
    const fsm_machine *machine = fsm_exec_machine(exec());
    step();
    ck_assert(fsm_exec_has_tag(exec(), fsm_machine_find_tag(machine, "alive")));
    ck_assert(!fsm_exec_has_tag(exec(), fsm_machine_find_tag(machine, "down")));
    ask(FSM_SWITCH, "down");
    EXPECT_AFTER_STEP("unit mind body lie crawl");
    ck_assert(fsm_exec_has_tag(exec(), fsm_machine_find_tag(machine, "down")));
}

FSM_TEST(mistakes_are_reported_at_their_places)
{
    STATE("a");
    STATE("b");
    STATE("inner", "b");
    GO("a", "b", .transit = true);
    GO("a", "a", .transit = true, .place = {"f", 1});
    GO("a", "inner", .on_request = true, .place = {"f", 2});
    GO("b", "a", .on_request = true, .when.test = &is_a, .place = {"f", 3});
    REQUEST("stop");
    REQUEST("stop", .place = {"f", 4});
    REQUEST("move", .exit = "stpo", .place = {"f", 5});
    REQUEST("rush", .switch_table = "legs", .place = {"f", 6});
    REQUEST("wait", .duration = FSM_MAX_DURATION + 1, .place = {"f", 7});
    SWITCH("arms", "a", "inner", .place = {"f", 8});
    fsm_builder_add_subset(builder(), &(fsm_subset_def){"s", "s", .place = {"f", 9}});
    EXPECT_FAULTS(
        "1: error: transition a -> a is that state's second transit\n"
        "2: error: transition a -> inner is an edge, so it must join two children of one plain "
        "state\n"
        "3: error: transition b -> a is an edge, so it can have no guard, event, kind or further "
        "target\n"
        "4: error: duplicate request \"stop\"\n"
        "5: error: request \"move\" exits to unknown request or state \"stpo\"; did you mean "
        "\"stop\"?\n"
        "6: error: request \"rush\" uses unknown switch table \"legs\"\n"
        "7: error: request \"wait\" lasts 65535 steps; the most is 65534\n"
        "8: error: switch table \"arms\" has state \"inner\", which is not among those that edges "
        "join\n"
        "9: error: subset \"s\" comes from \"s\", which is no earlier subset");
}
