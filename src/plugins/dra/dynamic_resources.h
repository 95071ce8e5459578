#pragma once

#include "framework/plugin.h"

namespace ksched::plugins {

// Dynamic Resource Allocation: finds devices for the pod's ResourceClaims.
class DynamicResources final : public Plugin {
 public:
  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  PostFilterResult postFilter(Cycle& cycle, const Failure& failure, Effects& effects) const override;
};

}  // namespace ksched::plugins
