#pragma once

#include <cstdint>

#include "api/pod.h"

namespace ksched::api {

struct PriorityClass : ObjectOf<PriorityClass> {
  static constexpr Kind kKind{"scheduling.k8s.io/v1", "PriorityClass", "priorityclasses", false};

  std::int32_t value = 0;
  bool globalDefault = false;
  PreemptionPolicy preemptionPolicy = PreemptionPolicy::Unset;
};

}  // namespace ksched::api
