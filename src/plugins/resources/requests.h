#pragma once

#include <cstdint>

#include "base/symbol.h"
#include "evidence/proposal.h"
#include "framework/cycle.h"

// Changes to a pod's request for one resource.
namespace ksched::plugins {

// Proposes the largest total that is within `most`, taken from the containers that ask for the most.
void proposeLowerRequest(const Cycle& cycle, Symbol resource, std::int64_t most, Proposals& out);

// Proposes to ask for `instead` wherever the pod asks for `resource`, or, with an empty name, not to ask at all.
Proposal askingForOther(const Cycle& cycle, Symbol resource, Symbol instead);

// For a request far above what the largest node has: the amount with the unit that was probably meant.
void proposeOtherUnit(const Cycle& cycle, Symbol resource, std::int64_t largestNode, Proposals& out);

}  // namespace ksched::plugins
