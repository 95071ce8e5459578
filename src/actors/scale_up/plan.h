#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "api/karpenter.h"
#include "api/object.h"
#include "api/resource_list.h"
#include "base/symbol.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "evidence/evidence.h"
#include "evidence/proposal.h"
#include "outcome/scale_up.h"
#include "scheduler/config/configured.h"
#include "scheduler/scheduler.h"

// What Karpenter and Cluster Autoscaler are asked, and what they answer.
namespace ksched::scale_up {

struct Question {
  std::vector<PodId> pods;  // which the scheduler has rejected
  PodId advised;            // one of them, or none
  bool wantsNodes = false;
};

// The last four are known only of Karpenter's.
struct NewNode {
  Symbol pool;
  std::string name;  // POOL-N
  std::vector<api::NamespacedName> pods;
  std::vector<Symbol> instanceTypes;  // cheapest first
  api::ResourceList requests;
  std::vector<api::PoolRequirement> requirements;
  std::optional<double> price;  // for an hour, of the first type
};

// How Cluster Autoscaler could grow one group.
struct Option {
  Symbol group;
  std::int64_t nodes = 0;
  std::int64_t pods = 0;
  bool best = false;
};

// For one pod, in our words.
struct Advice {
  std::string verdict;  // "no node is coming: pool batch has used its 8 cpu"
  std::string awaited;  // "a new m5.large of pool general"; empty unless one is on its way
  Proposals proposals;
};

// Added to the size of a proposal for another pool than the nearest: it then ranks one step lower.
constexpr double kCostOfOtherPool = 3.2;

struct Plan {
  std::unordered_map<PodId, outcome::ScaleUp> pods;
  std::vector<NewNode> newNodes;
  std::vector<Option> options;
  Warnings warnings;
  Advice advice;
  Edits joining;  // if wantsNodes: brings the new nodes, and those on their way, into the cluster
};

}  // namespace ksched::scale_up
