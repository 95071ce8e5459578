#pragma once

#include <cstdint>
#include <optional>

#include "api/count_or_percent.h"
#include "api/object.h"
#include "api/selector.h"

namespace ksched::api {

struct PodDisruptionBudget : ObjectOf<PodDisruptionBudget> {
  static constexpr Kind kKind{"policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", true};

  struct Spec {
    std::optional<LabelSelector> selector;
    std::optional<CountOrPercent> minAvailable;
    std::optional<CountOrPercent> maxUnavailable;
  } spec;
  struct Status {
    std::int32_t disruptionsAllowed = 0;
    std::int32_t currentHealthy = 0;
    std::int32_t desiredHealthy = 0;
    SymbolMap<Time> disruptedPods;
  } status;
};

}  // namespace ksched::api
