#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"

namespace ksched {

struct ResourceUsage {
  std::int64_t allocatable = 0;
  std::int64_t used = 0;
};

// One resource of all nodes side by side, so that a pass over nodes reads little memory and in order.
class ResourceColumns final : public Index {
 public:
  // WithDefaults counts Occupancy::scoredCpu and scoredMemory.
  enum class Requests : std::uint8_t { AsStated, WithDefaults };

  explicit ResourceColumns(const Cluster& cluster) : cluster_(cluster) {}
  void update(const Delta& change) override;

  // By NodeId.
  std::span<const ResourceUsage> of(Symbol resource, Requests requests = Requests::AsStated) const;

 private:
  struct Column {
    Symbol resource;
    Requests requests;
    std::vector<ResourceUsage> byNode;
  };
  void refresh(Column& column, NodeId node) const;

  const Cluster& cluster_;
  mutable std::vector<Column> columns_;
};

}  // namespace ksched
