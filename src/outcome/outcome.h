#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/warning.h"
#include "outcome/pod_outcome.h"
#include "outcome/podgroup_outcome.h"

namespace ksched::outcome {

struct Basis {
  std::string kubeVersion;
  std::string versionFrom;
  bool checked = false;
  std::uint64_t seed = 0;
  // Of a live cluster: the kubeconfig's context, and what --server or --cluster put in the place of its cluster.
  std::string context;
  std::string cluster;
};

struct VReplicaOutcome;  // outcome/vpod_outcome.h

// What `schedule`, `explain` and `replay` print, and `diff` compares. Entries are in the order of their keys.
struct Outcome {
  Basis basis;
  Warnings warnings;
  std::vector<PodOutcome> pods;
  std::vector<PodGroupOutcome> podGroups;
  std::shared_ptr<const VReplicaOutcome> vreplica;  // `vpods` and `vpodScheduler`
};

}  // namespace ksched::outcome
