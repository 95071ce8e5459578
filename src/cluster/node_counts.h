#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "cluster/ids.h"

namespace ksched {

// How many pods of some kind each node has. It lists only nodes that have any, in no defined order; a listed node
// may not exist.
class NodeCounts {
 public:
  struct Entry {
    NodeId node;
    std::int32_t count;
  };

  void add(NodeId node, std::int32_t amount);

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

 private:
  std::vector<Entry> entries_;
  std::unordered_map<NodeId, std::size_t> positions_;
};

}  // namespace ksched
