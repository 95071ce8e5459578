#pragma once

#include <vector>

#include "api/node.h"
#include "base/shared.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"

namespace ksched {

// The nodes in the order of their names.
class NodesByName final : public Index {
 public:
  explicit NodesByName(const Cluster& cluster) : cluster_(cluster) {}
  void update(const Delta& change) override {
    if (change.node && (!change.before || !change.after)) ids_.clear();
  }

  const std::vector<NodeId>& ids() const {
    if (ids_.empty()) sort();
    return ids_;
  }
  // Shared until a node comes or goes.
  const SharedList<Symbol>& names() const {
    if (ids_.empty()) sort();
    return names_;
  }

 private:
  void sort() const {
    std::vector<Symbol> names;
    for (const auto* node : cluster_.all<api::Node>()) {
      names.push_back(node->metadata.name);
      ids_.push_back(cluster_.nodeId(node->metadata.name));
    }
    names_ = std::move(names);
  }

  const Cluster& cluster_;
  mutable std::vector<NodeId> ids_;  // empty when stale
  mutable SharedList<Symbol> names_;
};

}  // namespace ksched
