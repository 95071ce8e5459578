#pragma once

#include <vector>

#include "framework/events.h"

namespace ksched::queue {

// A plugin's registration, as the queue uses it: with no hint where hints are off.
struct Subscription {
  Symbol plugin;
  Registration registration;

  bool covers(const api::Kind& kind, Actions actions) const {
    return registration.kind == &kind && (registration.actions & actions) != 0;
  }
};

// Those of the profile's plugins that can reject a pod.
std::vector<Subscription> subscriptionsOf(const Profile& profile, const release::Release& release);

}  // namespace ksched::queue
