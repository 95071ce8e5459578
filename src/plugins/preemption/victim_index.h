#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plugins/preemption/victim_units.h"

namespace ksched::plugins {

// Each node's possible victims in order, kept from one preemption to the next.
class VictimIndex final : public Index {
 public:
  explicit VictimIndex(const Cluster& cluster) : cluster_(cluster) {}
  void update(const Delta& change) override;

  // The node's units below `priority`, from the most important.
  std::span<const VictimUnit> below(NodeId node, std::int32_t priority) const;

 private:
  struct Sorted {
    std::uint64_t generation = 0;
    std::vector<VictimUnit> units;
  };

  const Cluster& cluster_;
  std::uint64_t generation_ = 1;
  mutable std::vector<Sorted> byNode_;
};

}  // namespace ksched::plugins
