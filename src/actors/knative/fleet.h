#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "api/vpod.h"
#include "api/workloads.h"
#include "cluster/cluster.h"

namespace ksched::knative {

using Ordinal = std::size_t;

inline constexpr std::int64_t kMaxPods = 10'000;

// Why a pod is given no vreplicas.
enum class Obstacle : std::uint8_t { None, Absent, NoNode, Annotated, NodeAbsent, NodeCordoned, NodeUnreachable };

struct FleetPod {
  Symbol name;
  Symbol node;
  Symbol zone;
  Obstacle obstacle = Obstacle::None;
};

struct UsableNode {
  Symbol name;
  Symbol zone;
};

// The schedulable pods grouped by pod, by node or by zone.
struct Domains {
  std::vector<std::size_t> of;  // by ordinal
  std::size_t occupied = 0;     // `of` is below this
  std::size_t total = 0;        // also counts usable nodes, or their zones, that have no schedulable pod
};

// The pods of the StatefulSet, and where they run.
class Fleet {
 public:
  Fleet(const Cluster& cluster, const api::StatefulSet& set, api::VPodAlgorithm algorithm);

  const api::StatefulSet& object() const { return *object_; }
  api::NamespacedName statefulSet() const { return object_->key(); }
  const std::vector<FleetPod>& pods() const { return pods_; }  // by ordinal, below spec.replicas
  const std::vector<Ordinal>& schedulable() const { return schedulable_; }
  bool isSchedulable(Ordinal pod) const { return pod < pods_.size() && pods_[pod].obstacle == Obstacle::None; }
  const std::vector<UsableNode>& usableNodes() const { return usableNodes_; }  // by name
  // The first node that a pod names and the snapshot lacks; empty if there is none.
  Symbol absentNode() const;

  const Domains& byPod() const { return byPod_; }
  const Domains& byNode() const { return byNode_; }
  const Domains& byZone() const { return byZone_; }

  // Adds schedulable pods, each on the emptiest usable node of the emptiest zone.
  void grow(std::size_t count);

 private:
  Symbol podName(Ordinal pod) const;
  void index();

  const api::StatefulSet* object_;
  std::vector<FleetPod> pods_;
  std::vector<UsableNode> usableNodes_;
  std::vector<Ordinal> schedulable_;
  Domains byPod_;
  Domains byNode_;
  Domains byZone_;
};

}  // namespace ksched::knative
