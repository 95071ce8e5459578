#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "api/storage.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"

namespace ksched {

// Each node's CSINode, and which drivers some node limits.
class CsiNodes final : public Index {
 public:
  explicit CsiNodes(const Cluster& cluster);
  void update(const Delta& change) override;

  // Null if it has none.
  const api::CsiNode* of(NodeId node) const { return byNode_[node.index()]; }
  // False only if no node does, in its CSINode or in what it has allocatable.
  bool mayLimit(Symbol driver) const { return anyAllocatableLimit_ || limited_.contains(driver); }

  static constexpr std::string_view kAllocatablePrefix = "attachable-volumes-";

 private:
  void refresh(NodeId node);

  const Cluster& cluster_;
  std::vector<const api::CsiNode*> byNode_;
  std::unordered_set<Symbol> limited_;
  bool anyAllocatableLimit_ = false;
};

}  // namespace ksched
