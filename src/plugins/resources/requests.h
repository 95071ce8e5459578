#pragma once

#include <cstdint>

#include "evidence/proposal.h"
#include "framework/cycle.h"

// Changes to a pod's request for one resource.
namespace ksched::plugins {

// Proposes the largest total that is within `most`, taken from the containers that ask for the most.
void proposeLowerRequest(const Cycle& cycle, Symbol resource, std::int64_t most, Proposals& out);

// Proposes to ask for `instead` wherever the pod asks for `resource`, or, with an empty name, not to ask at all.
void proposeOtherResource(const Cycle& cycle, Symbol resource, Symbol instead, Proposals& out);

}  // namespace ksched::plugins
