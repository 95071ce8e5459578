#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plugins/preemption/node_memo.h"
#include "plugins/preemption/victim_units.h"

namespace ksched::plugins {

// Each node's possible victims in order, kept from one preemption to the next.
class VictimIndex final : public Index {
 public:
  explicit VictimIndex(const Cluster& cluster) : cluster_(cluster), sorted_(cluster) {}
  void update(const Delta& change) override;

  // The node's units below `priority`, from the most important.
  std::span<const VictimUnit> below(NodeId node, std::int32_t priority) const;

 private:
  const Cluster& cluster_;
  mutable NodeMemo<std::vector<VictimUnit>> sorted_;
};

}  // namespace ksched::plugins
