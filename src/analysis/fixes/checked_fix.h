#pragma once

#include <vector>

#include "evidence/proposal.h"
#include "outcome/fix.h"

namespace ksched::analysis {

// The proposals of one fix, in the order in which they are applied.
using FixSteps = std::vector<const Proposal*>;

struct Fixes {
  std::vector<outcome::Fix> best;  // best first
  std::size_t tried = 0;
  std::size_t budget = 0;  // the most that would have been tried
};

}  // namespace ksched::analysis
