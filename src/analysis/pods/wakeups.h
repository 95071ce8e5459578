#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/scheduler.h"

namespace ksched::analysis {

// What would get a pod out of the unschedulable pool.
struct Wakeups {
  struct Trigger {
    std::vector<Symbol> plugins;
    std::vector<std::string> events;
    std::string_view rule;  // of its hint; empty if any such event will do
  };

  std::optional<Time> recordedAt;
  std::vector<Symbol> rejectors;  // as far as the recorded message shows them
  std::vector<Trigger> triggers;
  bool anyOwnChange = false;  // any change to the pod's spec or metadata requeues it
  bool preCheck = false;
  Duration flushAfter;
};

// Set for a pending pod whose PodScheduled condition says Unschedulable, although `now` finds it a node.
std::optional<Wakeups> wakeupsOf(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod,
                                 const outcome::PodOutcome& now);

}  // namespace ksched::analysis
