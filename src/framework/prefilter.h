#pragma once

#include <optional>
#include <vector>

#include "framework/cycle.h"

namespace ksched {

struct PreFiltered {
  Status status;
  std::optional<std::vector<Symbol>> onlyNodes;  // sorted
  std::vector<Symbol> narrowedBy;                // sorted
};

// Runs the profile's PreFilter plugins, and fills the cycle's lists of filters.
PreFiltered runPreFilter(Cycle& cycle, Effects& effects);

}  // namespace ksched
