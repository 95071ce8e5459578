#pragma once

#include "framework/plugin.h"

namespace ksched::plugins {

class ImageLocality final : public Plugin {
 public:
  Scored score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const override;
};

}  // namespace ksched::plugins
