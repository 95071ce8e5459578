#pragma once

#include <cstdint>
#include <vector>

#include "admit/blueprint.h"
#include "release/release.h"

namespace ksched::admit {

// A manifest of a workload, and what the cluster has of it.
struct Applied {
  api::ObjectPtr workload;
  std::int64_t replicas = 0;
  std::vector<api::NamespacedName> pods;  // those that exist and have not ended, oldest first
  bool newTemplate = false;               // those pods are of an earlier one
  Blueprint blueprint;
};

// `before` is the stored workload that the manifest replaces, or null. `candidates` are the pods of its namespace.
Applied compareToCluster(const api::ObjectPtr& workload, const api::Object* before,
                         const std::vector<const api::Pod*>& candidates, const release::Release& release);

}  // namespace ksched::admit
