#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "cluster/cluster.h"

namespace ksched {

// Which nodes have an image.
class ImageIndex final : public Index {
 public:
  struct Image {
    std::int64_t size = 0;      // as the first node reports it
    std::vector<NodeId> nodes;  // ascending
  };

  explicit ImageIndex(const Cluster& cluster) : cluster_(cluster) {}
  void update(const Delta& change) override;

  // Null if no node has it. The name is matched as written.
  const Image* find(Symbol name) const;

 private:
  const Cluster& cluster_;
  mutable std::unordered_map<Symbol, Image> images_;
  mutable bool built_ = false;
};

}  // namespace ksched
