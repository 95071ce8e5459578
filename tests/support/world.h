#pragma once

#include <string_view>

#include "api/snapshot.h"
#include "scheduler/configure.h"

namespace ksched::test {

// A cluster and its scheduler from a few lines of YAML, read as snapshotOf() does. A KubeSchedulerConfiguration may be
// among the documents. A pod's name is "name", in the namespace default, or "namespace/name".
struct World {
  explicit World(std::string_view yaml, std::string_view version = "1.35", std::string_view featureGates = "",
                 const scheduler::Choices& choices = {});

  // Both throw if there is no such object.
  PodId pod(std::string_view name) const;
  NodeId node(std::string_view name) const;

  api::Snapshot snapshot;
  Warnings warnings;  // of the configuration
  Cluster cluster;
  scheduler::Scheduler scheduler;
};

release::Release releaseOf(std::string_view version, std::string_view featureGates = "");

}  // namespace ksched::test
