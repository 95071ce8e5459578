#pragma once

#include "api/plugin_args.h"
#include "framework/plugin.h"

namespace ksched::plugins {

class DefaultPreemption final : public Plugin {
 public:
  explicit DefaultPreemption(const api::DefaultPreemptionArgs& args) : args_(args) {}

  PostFilterResult postFilter(Cycle& cycle, const Failure& failure, Effects& effects) const override;

 private:
  api::DefaultPreemptionArgs args_;
};

}  // namespace ksched::plugins
