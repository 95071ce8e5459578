#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "outcome/pod_outcome.h"

namespace ksched::outcome {

struct PodGroupStatus {
  std::string phase;
  std::int32_t running = 0;
  std::int32_t succeeded = 0;
  std::int32_t failed = 0;
};

struct PodGroupOutcome {
  std::string key;
  std::string api;
  bool podGroupObject = false;
  std::optional<std::int32_t> minMember;
  std::int32_t placed = 0;
  std::optional<PodGroupStatus> status;
  std::vector<Fix> fixes;
};

}  // namespace ksched::outcome
