#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/kueue/quota_tree.h"
#include "api/object.h"
#include "base/symbol.h"
#include "outcome/results.h"

namespace ksched::kueue {

using outcome::Standing;

// Why a flavor did not have room.
struct Shortfall {
  Slot slot;
  std::int64_t asked = 0;
  std::int64_t missing = 0;
  bool exceedsMaximum = false;  // it would not fit in an empty queue
};

// Not in the API: what Kueue has made of a Workload, under the Workload's key. One that has run throughout has none.
struct Decision : api::ObjectOf<Decision> {
  static constexpr api::Kind kKind{"internal.kschedctl/v1", "KueueDecision", "", true};

  Standing standing = Standing::Pending;
  Symbol clusterQueue;
  std::string message;
  std::string clusterQueueMessage;  // whyQueueIsInactive, in Kueue's words
  std::string whyQueueIsInactive;
  std::optional<api::NamespacedName> blockedBy;
  std::size_t ahead = 0;  // of those that wait in its ClusterQueue
  std::vector<Symbol> pendingChecks;
  bool borrows = false;
  std::map<api::NamespacedName, std::string_view, api::ByKey> preempts;
  std::optional<api::NamespacedName> preemptedBy;

  // The causes of its last try.
  bool namespaceMismatch = false;
  Symbol uncovered;
  std::vector<Shortfall> shortfalls;

  bool wasAdmitted = false;  // at the start
  bool partial = false;
};

}  // namespace ksched::kueue
