#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"

namespace ksched::plugins {

// What was worked out for each node, kept until its pods change.
template <class Value>
class NodeMemo {
 public:
  explicit NodeMemo(const Cluster& cluster) : cluster_(cluster) {}

  void forgetAll() { ++generation_; }
  // The nodes that the pod of `change` has left or joined.
  void forgetNodesOf(const Delta& change) {
    for (const NodeId node : {change.vacated, cluster_.nodeOf(change.pod)}) {
      if (node && node.index() < byNode_.size()) byNode_[node.index()].generation = 0;
    }
  }
  // Call it before at(), and not while other threads do.
  void makeRoom() { byNode_.resize(cluster_.nodeSlots()); }
  // The node's value, and whether the caller must work it out anew.
  std::pair<Value&, bool> at(NodeId node) {
    Entry& entry = byNode_[node.index()];
    return {entry.value, std::exchange(entry.generation, generation_) != generation_};
  }

 private:
  struct Entry {
    std::uint64_t generation = 0;
    Value value;
  };

  const Cluster& cluster_;
  std::uint64_t generation_ = 1;
  std::vector<Entry> byNode_;
};

}  // namespace ksched::plugins
