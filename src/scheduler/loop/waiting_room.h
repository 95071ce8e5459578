#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "base/time.h"
#include "cluster/edit.h"

namespace ksched::scheduler {

// The pods that Permit holds.
class WaitingRoom {
 public:
  struct Waiter {
    Symbol plugin;
    Duration timeout;
    Time deadline;
    std::vector<Delta> reservations;
    std::size_t eventMark = 0;  // see Waker::startKeeping()
    std::uint64_t arrival = 0;
  };

  void add(PodId pod, Waiter waiter);
  Waiter take(PodId pod);
  // Null unless the pod waits.
  const Waiter* find(PodId pod) const;
  bool empty() const { return waiters_.empty(); }
  // The pod whose deadline is first; none if nobody waits.
  PodId first() const { return byDeadline_.empty() ? PodId() : std::get<PodId>(*byDeadline_.begin()); }

  // A reservation cannot be taken back from under a later one on the same object. If a waiter has one, it is made to
  // take back both.
  void handOver(const Delta& reservation);

 private:
  std::unordered_map<PodId, Waiter> waiters_;
  std::set<std::tuple<Time, std::uint64_t, PodId>> byDeadline_;
  std::uint64_t arrivals_ = 0;
};

}  // namespace ksched::scheduler
