#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "cluster/cluster.h"

namespace ksched::queue {

using ShapeId = Id<struct ShapeTag>;

// Finds replicas: pending pods that differ in nothing that a filter or a hint reads.
class Shapes {
 public:
  // Pods of one shape are replicas. The reverse may not hold.
  ShapeId of(const Cluster& cluster, PodId pod);

 private:
  struct Example {
    std::shared_ptr<const api::Pod> pod;
    ShapeId shape;
  };

  std::unordered_map<std::uint64_t, std::vector<Example>> examples_;
  std::size_t count_ = 0;
};

}  // namespace ksched::queue
