#pragma once

#include <cstdint>
#include <vector>

#include "framework/decision.h"
#include "outcome/outcome.h"

namespace ksched::scheduler {

// Where the virtual clock starts: after every timestamp that a snapshot can hold (see parseTime).
constexpr Time kClockStart = Time{} + seconds(7'300'000'000);

// One kube-scheduler process, as configured.
struct Scheduler {
  std::vector<Profile> profiles;
  Duration initialBackoff = seconds(1);
  Duration maxBackoff = seconds(10);
  Duration maxInUnschedulablePods = minutes(5);
  std::uint64_t seed = 0;

  // Null if no profile has the pod's schedulerName.
  const Profile* profileFor(const api::Pod& pod) const {
    for (const Profile& profile : profiles) {
      if (profile.schedulerName == pod.schedulerName()) return &profile;
    }
    return nullptr;
  }
};

}  // namespace ksched::scheduler
