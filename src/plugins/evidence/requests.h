#pragma once

#include <cstdint>
#include <string>

#include "framework/cycle.h"
#include "framework/proposal.h"

// A pod's request for one resource: where it comes from, and how to change it.
namespace ksched::plugins {

// A sentence on a total that is not simply what one container asks for; empty if it is.
std::string originOfRequest(const Cycle& cycle, Symbol resource);

// Proposes the largest total that is within `most`, taken from the containers that ask for the most.
void proposeLowerRequest(const Cycle& cycle, Symbol resource, std::int64_t most, Proposals& out);

// Proposes to ask for `instead` wherever the pod asks for `resource`, or, with an empty name, not to ask at all.
void proposeOtherResource(const Cycle& cycle, Symbol resource, Symbol instead, Proposals& out);

}  // namespace ksched::plugins
