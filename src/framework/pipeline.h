#pragma once

#include "framework/decision.h"

namespace ksched {

struct CycleOptions {
  bool runPostFilter = true;
  bool runPermit = true;
};

// The one pipeline: PreFilter to Permit for a pending pod. It changes nothing.
Decision runCycle(const Context& context, PodId pod, CycleOptions options = {});

// The first PreEnqueue plugin's refusal, if any.
Status runPreEnqueue(const Context& context, PodId pod, Effects& effects);

}  // namespace ksched
