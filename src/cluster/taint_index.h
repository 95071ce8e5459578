#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "cluster/cluster.h"

namespace ksched {

// Nodes with the same taints form a group, so a pod's tolerations are tested once for each group.
class TaintIndex final : public Index {
 public:
  struct Group {
    SharedList<api::Taint> taints;
    std::vector<NodeId> nodes;
  };

  explicit TaintIndex(const Cluster& cluster);
  void update(const Delta& change) override;

  const std::vector<Group>& groups() const { return groups_; }
  std::uint32_t groupOf(NodeId node) const { return groupOf_[node.index()]; }
  // The nodes on which these tolerations cover every NoSchedule and NoExecute taint.
  NodeSet nodesTolerating(const std::vector<api::Toleration>& tolerations) const;

 private:
  void add(NodeId node);

  const Cluster& cluster_;
  std::vector<Group> groups_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> groupsByHash_;
  std::vector<std::uint32_t> groupOf_;
};

// The first NoSchedule or NoExecute taint that the tolerations leave uncovered, or null.
const api::Taint* firstBlockingTaint(const std::vector<api::Taint>& taints,
                                     const std::vector<api::Toleration>& tolerations, const release::Release& release);

}  // namespace ksched
