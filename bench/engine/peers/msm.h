// Boost.MSM at its fastest: with no queue and no exceptions.
#ifndef BENCH_ENGINE_PEERS_MSM_H
#define BENCH_ENGINE_PEERS_MSM_H

#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>
#include <vector>

namespace front = boost::msm::front;
using boost::msm::back::state_machine;
using front::none;
using front::Row;

template <class Derived> struct lean : front::state_machine_def<Derived> {
    using no_exception_thrown = int;
    using no_message_queue = int;
    template <class Event, class Machine> void no_transition(const Event &, Machine &, int)
    {
    }
};

template <class Type> void close(void *self)
{
    delete static_cast<Type *>(self);
}

#endif
