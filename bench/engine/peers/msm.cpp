// The guard and the player on Boost.MSM.
#include "bench/engine/peers/msm.h"
#include "bench/engine/workloads.h"

namespace
{

// The guard

struct frame_event {
    const float *in;
    unsigned *next;
};

template <unsigned Id> struct post : front::state<> {
    template <class Machine> void on_entry(const frame_event &event, Machine &guard)
    {
        *event.next = Id;
        guard.seconds = 0;
    }
    template <class Event, class Machine> void on_entry(const Event &, Machine &)
    {
    }
};

#define CONDITION(name, test)                                                              \
    struct name {                                                                          \
        template <class Machine, class From, class To>                                     \
        bool operator()(const frame_event &event, [[maybe_unused]] Machine &guard, From &, \
                        To &) const                                                        \
        {                                                                                  \
            const float *in = event.in;                                                    \
            return test;                                                                   \
        }                                                                                  \
    }

CONDITION(is_hurt, in[HEALTH] < 20);
CONDITION(is_healed, in[HEALTH] >= 50);
CONDITION(is_alerted, in[CAN_SEE] != 0 || in[WAS_HIT] != 0);
CONDITION(is_near, in[DISTANCE] < 2);
CONDITION(is_far, in[DISTANCE] > 2.5F);
CONDITION(has_lost, in[CAN_SEE] == 0 && guard.seconds >= 3);

template <unsigned From, unsigned To, class When>
using poll = Row<post<From>, frame_event, post<To>, none, When>;

struct guard_front : lean<guard_front> {
    float seconds = 0;
    using initial_state = post<PATROL>;
    // The last row that fits is tried first.
    using transition_table =
        boost::mpl::vector<poll<PATROL, CHASE, is_alerted>, poll<CHASE, PATROL, has_lost>,
                           poll<CHASE, ATTACK, is_near>, poll<ATTACK, CHASE, is_far>,
                           poll<FLEE, PATROL, is_healed>, poll<PATROL, FLEE, is_hurt>,
                           poll<CHASE, FLEE, is_hurt>, poll<ATTACK, FLEE, is_hurt>>;
};

using guards = std::vector<state_machine<guard_front>>;

void *open_guards(size_t agents, player *)
{
    auto *all = new guards(agents);
    for (auto &guard : *all) {
        guard.start();
    }
    return all;
}

size_t step_guards(void *self, const frame *frame, change *changes)
{
    size_t count = 0;
    uint32_t agent = 0;
    for (auto &guard : *static_cast<guards *>(self)) {
        unsigned next = 0;
        guard.seconds += FRAME_MICROSECONDS / 1e6F;
        guard.process_event(frame_event{frame->rows + size_t{agent} * GUARD_INPUTS, &next});
        if (next) {
            changes[count++] = {agent, 0, next};
        }
        agent++;
    }
    return count;
}

// The player

player *the_player; // A state inside a submachine cannot reach the outer one.

template <unsigned Id> struct happening {
};

template <unsigned Id, class Base = front::state<>> struct noted : Base {
    template <class Event, class Machine> void on_entry(const Event &, Machine &)
    {
        player_enter(the_player, Id);
    }
    template <class Event, class Machine> void on_exit(const Event &, Machine &)
    {
        player_exit(the_player, Id);
    }
};

struct is_dying {
    template <class... Any> bool operator()(const Any &...) const
    {
        return the_player->health <= 25;
    }
};

struct hurt {
    template <class... Any> void operator()(const Any &...) const
    {
        player_hurt(the_player);
    }
};

template <unsigned From, unsigned Event, unsigned To>
using on = Row<noted<From>, happening<Event>, noted<To>>;

struct alive_front : noted<ALIVE, lean<alive_front>> {
    using initial_state = noted<IDLE>;
    using transition_table = boost::mpl::vector<on<IDLE, SPEED_UP, WALK>, on<WALK, SPEED_UP, RUN>,
                                                on<WALK, STOP, IDLE>, on<RUN, STOP, IDLE>>;
};

using alive = state_machine<alive_front>;

struct player_front : lean<player_front> {
    using initial_state = alive;
    using transition_table =
        boost::mpl::vector<Row<alive, happening<DAMAGE>, none, hurt>,
                           Row<alive, happening<DAMAGE>, noted<DEAD>, none, is_dying>,
                           Row<noted<DEAD>, happening<RESPAWN>, alive>>;
};

using player_machine = state_machine<player_front>;

void *open_player(size_t, player *player)
{
    the_player = player;
    auto *machine = new player_machine;
    machine->start();
    return machine;
}

void send_events(void *self, const uint8_t *events, size_t count)
{
    auto &machine = *static_cast<player_machine *>(self);
    for (size_t i = 0; i < count; i++) {
        switch (events[i]) {
        case SPEED_UP:
            machine.process_event(happening<SPEED_UP>{});
            break;
        case STOP:
            machine.process_event(happening<STOP>{});
            break;
        case DAMAGE:
            machine.process_event(happening<DAMAGE>{});
            break;
        default:
            machine.process_event(happening<RESPAWN>{});
        }
    }
}

} // namespace

const contender guard_msm = {"boost_msm", open_guards, close<guards>, step_guards, nullptr};
const contender events_msm = {"boost_msm", open_player, close<player_machine>, nullptr,
                              send_events};
