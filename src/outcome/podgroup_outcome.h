#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/object.h"
#include "doc/tree.h"
#include "outcome/fix.h"
#include "outcome/pod_outcome.h"

namespace ksched::outcome {

struct PodGroupStatus {
  std::string phase;
  std::optional<std::int32_t> scheduled;  // Koordinator only
  std::int32_t running = 0;
  std::int32_t succeeded = 0;
  std::int32_t failed = 0;
  std::string occupiedBy;
  std::vector<api::Condition> conditions;  // Volcano only
};

// Of a Koordinator gang, with the defaults filled in.
struct PodGroupSettings {
  std::string mode;
  std::string matchPolicy;
  std::int32_t totalNumber = 0;
  std::int64_t waitingSeconds = 0;
  std::vector<Symbol> groups;
};

struct PodGroupOutcome {
  std::string key;
  std::string api;
  bool podGroupObject = false;
  bool partial = false;
  std::optional<std::int32_t> minMember;
  std::int32_t placed = 0;
  std::optional<PodGroupSettings> settings;
  std::optional<PodGroupStatus> status;
  std::vector<api::Condition> conditions;  // the status of a native PodGroup
  std::string enqueueMessage;              // these two are Volcano's
  std::vector<api::NamespacedName> victims;
  std::vector<Fix> fixes;
  std::shared_ptr<const doc::Tree> explanation;
};

}  // namespace ksched::outcome
