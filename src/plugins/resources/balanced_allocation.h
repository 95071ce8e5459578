#pragma once

#include <utility>

#include "api/plugin_args.h"
#include "framework/plugin.h"

namespace ksched::plugins {

class BalancedAllocation final : public Plugin {
 public:
  explicit BalancedAllocation(api::BalancedAllocationArgs args) : args_(std::move(args)) {}

  Scored score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const override;

 private:
  api::BalancedAllocationArgs args_;
};

}  // namespace ksched::plugins
