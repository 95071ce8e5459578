#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "cluster/anchors.h"
#include "cluster/cluster.h"
#include "cluster/node_counts.h"

namespace ksched {

// The pods that every one of the terms selects.
struct PodQuery {
  std::vector<api::PodTerm> terms;
  bool skipTerminating = false;

  bool operator==(const PodQuery&) const = default;
};

// Whether the term selects this pod, given the labels of its namespace.
bool selects(const Cluster& cluster, const api::PodTerm& term, const api::Pod& pod);
bool selects(const Cluster& cluster, const PodQuery& query, const api::Pod& pod);

// Which pods on nodes match a query, and how many on each node. Pods with equal namespace and labels form a class, so
// a query is tested once for each class that may match, and a bind updates only the tallies that its class feeds.
class PodTallies final : public Index {
 public:
  explicit PodTallies(const Cluster& cluster);
  void update(const Delta& change) override;

  std::shared_ptr<const NodeCounts> count(const PodQuery& query) const;
  // In no defined order.
  std::vector<PodId> podsMatching(const PodQuery& query) const;

 private:
  struct PodClass {
    std::shared_ptr<const api::Pod> example;
    std::vector<PodId> members;
    mutable std::vector<std::uint32_t> tallies;
  };
  struct Membership {
    std::uint32_t podClass = 0;
    std::uint32_t position = 0;
  };
  struct Tally {
    PodQuery query;
    std::shared_ptr<NodeCounts> counts;
  };

  std::uint32_t classOf(const std::shared_ptr<const api::Pod>& pod);
  void join(PodId pod);
  void leave(PodId pod, NodeId node);
  void dropTallies() const;

  const Cluster& cluster_;
  std::vector<PodClass> classes_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> classesByHash_;
  AnchorMap classesByAnchor_;
  std::uint32_t lastClass_ = 0;
  std::vector<Membership> memberships_;

  mutable std::vector<Tally> tallies_;
  mutable std::unordered_multimap<std::uint64_t, std::uint32_t> talliesByHash_;
  mutable AnchorMap talliesByAnchor_;
  mutable std::size_t tallyWeight_ = 0;  // roughly, how many entries they hold
};

}  // namespace ksched
