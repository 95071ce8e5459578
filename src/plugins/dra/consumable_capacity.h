#pragma once

#include <optional>

#include "cluster/device_pool.h"

namespace ksched::plugins::dra {

using Amounts = api::SymbolMap<api::Quantity>;

// What a request takes of each of the device's capacities: the amount asked for, rounded up by the device's policy,
// else the policy's default, else all of it. Unset if the device lacks a capacity or its policy refuses the amount.
std::optional<Amounts> consumption(const Amounts& requested, const PoolDevice& device, const release::Release& release);

// The largest amount within `most` that the policy does not round up; zero if there is none.
api::Quantity largestGrant(const api::CapacityRequestPolicy& policy, api::Quantity most);

}  // namespace ksched::plugins::dra
