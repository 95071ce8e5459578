#pragma once

#include <cstdint>

#include "cluster/cluster.h"
#include "framework/plugin.h"

namespace ksched::plugins {

class PrioritySort final : public Plugin {
 public:
  bool goesFirst(const Cluster& cluster, const QueuedPod& a, const QueuedPod& b) const override {
    const std::int32_t first = cluster.priority(a.id), second = cluster.priority(b.id);
    return first != second ? first > second : a.lastQueued < b.lastQueued;
  }
};

}  // namespace ksched::plugins
