#pragma once

#include <string_view>

#include "api/node.h"
#include "evidence/proposal.h"

namespace ksched::plugins {

// The node without any of the taints and conditions that tell of a fault. `remedy` is a sentence on how.
Proposal repairing(const api::Node& node, std::string_view remedy);

}  // namespace ksched::plugins
