// `lifecycle` and `roles` on Boost.MSM. A frame is one event: if no guard takes it, a last row runs
// the state, and otherwise the new state runs as it is entered.
#include "bench/engine/hooks.h"
#include "bench/engine/peers/msm.h"

namespace
{

struct agent {
    soldier self;
    int32_t time; ///< In `lifecycle`, in the state. In `roles`, with nobody in sight.
};

struct frame_event {
    const fsm_tick *tick;
    agent *who;
};

const fsm_tick *starting; // The event that starts a machine is the library's own.

using hook = void(const fsm_tick *, void *);
using run_hook = fsm_outcome(const fsm_tick *, void *);

template <bool Test(const fsm_tick *, const void *)> struct when {
    template <class... Any> bool operator()(const frame_event &event, const Any &...) const
    {
        return Test(event.tick, nullptr);
    }
};

template <hook Init, run_hook Run, hook Cleanup, bool HasRoles> struct job : front::state<> {
    struct run {
        template <class... Any> void operator()(const frame_event &event, const Any &...) const
        {
            if (HasRoles && Run != flee_run) {
                duty_run(event.tick, nullptr);
            }
            Run(event.tick, nullptr);
        }
    };
    template <class Machine> void on_entry(const frame_event &event, Machine &)
    {
        event.who->time =
            !HasRoles || (Run == chase_run && sees_nobody(event.tick, nullptr)) ? 0 : -1;
        Init(event.tick, nullptr);
        run{}(event);
    }
    template <class Event, class Machine> void on_entry(const Event &, Machine &)
    {
        Init(starting, nullptr);
    }
    template <class Machine> void on_exit(const frame_event &event, Machine &)
    {
        Cleanup(event.tick, nullptr);
    }
    template <class Event, class Machine> void on_exit(const Event &, Machine &)
    {
    }
};

template <bool HasRoles> using patrol = job<patrol_init, patrol_run, patrol_cleanup, HasRoles>;
template <bool HasRoles> using chase = job<chase_init, chase_run, chase_cleanup, HasRoles>;
template <bool HasRoles> using attack = job<attack_init, attack_run, attack_cleanup, HasRoles>;
template <bool HasRoles> using flee = job<flee_init, flee_run, flee_cleanup, HasRoles>;

template <class State, class When = none>
using stay = Row<State, frame_event, none, typename State::run, When>;

// Lifecycle. The last row that fits is tried first.

struct has_given_up {
    template <class... Any> bool operator()(const frame_event &event, const Any &...) const
    {
        return sees_nobody(event.tick, nullptr) && event.who->time >= PATIENCE;
    }
};

template <class From, class To, class When> using go = Row<From, frame_event, To, none, When>;

struct lifecycle_front : lean<lifecycle_front> {
    using P = patrol<false>;
    using C = chase<false>;
    using A = attack<false>;
    using F = flee<false>;
    using initial_state = P;
    using transition_table =
        boost::mpl::vector<stay<P>, stay<C>, stay<A>, stay<F>, go<P, C, when<is_alerted>>,
                           go<C, P, has_given_up>, go<C, A, when<is_near>>, go<A, C, when<is_far>>,
                           go<F, P, when<is_healed>>, go<P, F, when<is_hurt>>,
                           go<C, F, when<is_hurt>>, go<A, F, when<is_hurt>>>;
};

// Roles

struct observed {
    template <class... Any> void operator()(const frame_event &event, const Any &...) const
    {
        note_transition(nullptr, &event.who->self);
    }
};

/// The first guard of the chase, which also keeps its timer.
struct is_near_and_timed {
    template <class... Any> bool operator()(const frame_event &event, const Any &...) const
    {
        int32_t &time = event.who->time;
        time = !sees_nobody(event.tick, nullptr) ? -1 : time < 0 ? 0 : time + FRAME_MICROSECONDS;
        return is_near(event.tick, nullptr);
    }
};

struct has_lost {
    template <class... Any> bool operator()(const frame_event &event, const Any &...) const
    {
        return event.who->time >= PATIENCE;
    }
};

/// A state stays only if its parent is not to be left.
struct is_fit {
    template <class... Any> bool operator()(const frame_event &event, const Any &...) const
    {
        return !is_hurt(event.tick, nullptr);
    }
};

template <class From, class To, class When = none>
using seen = Row<From, frame_event, To, observed, When>;

struct duty_front : lean<duty_front> {
    using P = patrol<true>;
    using C = chase<true>;
    using A = attack<true>;
    using initial_state = P;
    using transition_table =
        boost::mpl::vector<stay<P, is_fit>, stay<C, is_fit>, stay<A, is_fit>,
                           seen<P, C, when<is_alerted>>, seen<C, P, has_lost>,
                           seen<C, A, is_near_and_timed>, seen<A, C, when<is_far>>>;
    template <class Machine> void on_entry(const frame_event &event, Machine &)
    {
        duty_init(event.tick, nullptr);
    }
    template <class Event, class Machine> void on_entry(const Event &, Machine &)
    {
        duty_init(starting, nullptr);
    }
    template <class Machine> void on_exit(const frame_event &event, Machine &)
    {
        duty_cleanup(event.tick, nullptr);
    }
    template <class Event, class Machine> void on_exit(const Event &, Machine &)
    {
    }
};

using duty = state_machine<duty_front, boost::msm::back::AlwaysHistory>;

struct alive_front : lean<alive_front> {
    using F = flee<true>;
    using initial_state = duty;
    using transition_table =
        boost::mpl::vector<stay<F>, seen<duty, F>, seen<F, duty, when<is_healed>>>;
};

struct roles_front : lean<roles_front> {
    using initial_state = state_machine<alive_front>;
    using transition_table = boost::mpl::vector<>;
};

template <class Front> struct army {
    troop shared;
    std::vector<agent> agents;
    std::vector<state_machine<Front>> machines;
};

template <class Front> void *open_army(size_t count, player *)
{
    auto *all =
        new army<Front>{{}, std::vector<agent>(count), std::vector<state_machine<Front>>(count)};
    for (uint32_t i = 0; i < count; i++) {
        change unwanted;
        all->shared.next = &unwanted;
        all->agents[i] = {{&all->shared, i, 0}, 0};
        fsm_tick tick = {};
        tick.context = &all->agents[i].self;
        starting = &tick;
        all->machines[i].start();
        starting = nullptr;
    }
    return all;
}

template <class Front> size_t step_army(void *self, const frame *frame, change *changes)
{
    auto &all = *static_cast<army<Front> *>(self);
    all.shared = {frame->rows, changes};
    fsm_tick tick = {};
    agent *who = all.agents.data();
    for (auto &machine : all.machines) {
        tick.context = &who->self;
        who->time += std::is_same_v<Front, lifecycle_front> ? FRAME_MICROSECONDS : 0;
        machine.process_event(frame_event{&tick, who++});
    }
    return size_t(all.shared.next - changes);
}

template <class Front>
constexpr contender on_msm = {"boost_msm", open_army<Front>, close<army<Front>>, step_army<Front>,
                              nullptr};

} // namespace

const contender lifecycle_msm = on_msm<lifecycle_front>;
const contender roles_msm = on_msm<roles_front>;
