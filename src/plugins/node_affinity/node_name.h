#pragma once

#include "framework/plugin.h"

namespace ksched::plugins {

// A pod with spec.nodeName is bound and has no cycle, so this plugin never rejects a node.
class NodeName final : public Plugin {
 public:
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

}  // namespace ksched::plugins
