#pragma once

#include "framework/plugin.h"

namespace ksched::plugins {

class SchedulingGates final : public Plugin {
 public:
  Status preEnqueue(const Context& context, PodId pod, Effects& effects) const override;
  void explainRefusal(const Context& context, PodId pod, Evidence& out) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

}  // namespace ksched::plugins
