#pragma once

#include "framework/decision.h"
#include "outcome/pod_outcome.h"

namespace ksched {

// The decision as an entry of an Outcome. It is partial where the profile is, or the cycle has warnings.
outcome::PodOutcome report(const Decision& decision, outcome::Detail detail);

}  // namespace ksched
