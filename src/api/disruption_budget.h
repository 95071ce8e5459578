#pragma once

#include <cstdint>
#include <optional>

#include "api/object.h"
#include "api/selector.h"

namespace ksched::api {

struct PodDisruptionBudget : ObjectOf<PodDisruptionBudget> {
  static constexpr Kind kKind{"policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", true};

  struct Spec {
    std::optional<LabelSelector> selector;
  } spec;
  struct Status {
    std::int32_t disruptionsAllowed = 0;
    SymbolMap<Time> disruptedPods;
  } status;
};

}  // namespace ksched::api
