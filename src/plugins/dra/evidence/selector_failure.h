#pragma once

#include "evidence/evidence.h"
#include "framework/cycle.h"
#include "plugins/dra/search_plan.h"

namespace ksched::plugins::dra {

// For a selector of the option that ends in an error on this device.
void explainSelectorFailure(const Cycle& cycle, const Option& option, const PoolDevice& device, Evidence& out);

}  // namespace ksched::plugins::dra
