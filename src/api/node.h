#pragma once

#include <cstdint>
#include <vector>

#include "api/object.h"
#include "api/resource_list.h"
#include "api/taint.h"

namespace ksched::api {

struct NodeSpec {
  bool unschedulable = false;
  SharedList<Taint> taints;
  Symbol providerID;
};

struct ContainerImage {
  std::vector<Symbol> names;
  std::int64_t sizeBytes = 0;

  bool operator==(const ContainerImage&) const = default;
};

struct NodeSystemInfo {
  Symbol kubeletVersion;
};

struct NodeStatus {
  Shared<ResourceList> allocatable;
  Shared<ResourceList> capacity;  // only the default of a manifest's allocatable
  SharedList<Condition> conditions;
  SharedList<ContainerImage> images;
  SharedList<Symbol> declaredFeatures;
  NodeSystemInfo nodeInfo;
  std::optional<Time> heartbeat;  // the newest of its conditions'
};

struct Node : ObjectOf<Node> {
  static constexpr Kind kKind{"v1", "Node", "nodes", false};

  NodeSpec spec;
  NodeStatus status;
  // Of a manifest. Applying it leaves alone a field that it does not state.
  bool statesCordon = false;
  bool statesTaints = false;
};

}  // namespace ksched::api
