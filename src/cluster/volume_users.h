#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "cluster/cluster.h"

namespace ksched {

// Which volumes the pods on nodes have.
class VolumeUsers final : public Index {
 public:
  struct Counts {
    std::int32_t claims = 0;
    std::int32_t ephemeral = 0;
    std::int32_t disks = 0;
  };

  explicit VolumeUsers(const Cluster& cluster);
  void update(const Delta& change) override;

  // The pods on existing nodes that name the claim, in the order of their keys.
  std::vector<PodId> podsNaming(api::NamespacedName claim) const;
  // A volume that two pods share counts twice.
  Counts on(NodeId node) const { return node.index() < counts_.size() ? counts_[node.index()] : Counts{}; }

 private:
  void count(const api::Pod& pod, PodId id, NodeId node, int sign);

  const Cluster& cluster_;
  std::unordered_map<api::NamespacedName, std::vector<PodId>> users_;
  std::vector<Counts> counts_;
};

}  // namespace ksched
