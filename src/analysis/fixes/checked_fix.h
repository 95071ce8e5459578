#pragma once

#include <string>
#include <vector>

#include "evidence/proposal.h"
#include "outcome/pod_outcome.h"

namespace ksched::analysis {

// The changes of one fix, in the order in which they are applied.
using FixSteps = std::vector<const Proposal*>;

struct CheckedFix {
  outcome::Fix fix;
  std::string result;  // "wk-c2", "3 bound"
};

}  // namespace ksched::analysis
