#include "scheduler/loop/waiting_room.h"

#include <utility>

namespace ksched::scheduler {

void WaitingRoom::add(PodId pod, Waiter waiter) {
  waiter.arrival = arrivals_++;
  byDeadline_.emplace(waiter.deadline, waiter.arrival, pod);
  waiters_.emplace(pod, std::move(waiter));
}

WaitingRoom::Waiter WaitingRoom::take(PodId pod) {
  Waiter waiter = std::move(waiters_.extract(pod).mapped());
  byDeadline_.erase({waiter.deadline, waiter.arrival, pod});
  return waiter;
}

const WaitingRoom::Waiter* WaitingRoom::find(PodId pod) const {
  const auto found = waiters_.find(pod);
  return found == waiters_.end() ? nullptr : &found->second;
}

void WaitingRoom::handOver(const Delta& reservation) {
  for (auto& [pod, waiter] : waiters_) {
    for (Delta& later : waiter.reservations) {
      if (later.before && later.before == reservation.after) later.before = reservation.before;
    }
  }
}

}  // namespace ksched::scheduler
