#include "actors/karpenter/karpenter.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/karpenter/advice.h"
#include "actors/karpenter/demand.h"
#include "actors/karpenter/inventory.h"
#include "actors/karpenter/launch.h"
#include "actors/karpenter/pass.h"
#include "actors/scale_up/new_nodes.h"
#include "api/karpenter.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/quantity.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/ids.h"
#include "outcome/scale_up.h"

namespace ksched::karpenter {

namespace {

using outcome::Growth;

constexpr std::string_view kFailed = "Failed to schedule pod, ";

outcome::ScaleUp answered(Growth result, std::string message = "") {
  return {.by = "karpenter", .result = result, .message = std::move(message)};
}

// Unset for a pod that joins the pass.
std::optional<outcome::ScaleUp> answerAtOnce(const Cluster& cluster, const Inventory& inventory, const api::Pod& pod) {
  if (api::isTiedToNode(pod) || !pod.status.nominatedNodeName.empty()) return answered(Growth::Ignored);
  if (inventory.unlaunched != nullptr) return answered(Growth::Ignored, "waiting on cluster sync");
  if (const Flaw flaw = flawOf(cluster, pod); !flaw.message.empty())
    return answered(Growth::Ignored, concat(flaw.hasEvent ? kFailed : "", flaw.message));
  if (pod.spec.resourceClaims.empty()) return std::nullopt;
  return answered(
      Growth::Refused,
      concat(kFailed, "pod has Dynamic Resource Allocation requirements that are not yet supported by Karpenter"));
}

outcome::ScaleUp inFlightOn(const Host& host) {
  outcome::ScaleUp answer = answered(Growth::InFlight);
  answer.pool = host.labels.get(api::kNodePoolLabel);
  std::vector<std::string> names;
  if (host.claim != nullptr) names.push_back(concat("nodeclaim/", answer.nodeClaim = host.claim->metadata.name));
  if (host.node != nullptr) names.push_back(concat("node/", answer.node = host.node->metadata.name));
  answer.message = "Pod should schedule on: " + join(names, ", ");
  return answer;
}

outcome::ScaleUp refusedFor(const Placement& placement, const Pass& pass) {
  std::vector<std::string_view> errors;
  outcome::ScaleUp answer = answered(Growth::Refused);
  for (const Objection& objection : placement.objections) {
    errors.emplace_back(objection.message);
    // The next pass sees what this one's nodes have turned out to be.
    const bool poolGrows = std::ranges::count(pass.planned(), objection.pool, &Planned::pool) > 0;
    answer.partial = answer.partial || (objection.check == Objection::Check::Limits && poolGrows) ||
                     (objection.check == Objection::Check::Topology &&
                      (!pass.planned().empty() || objection.pool->catalogue[0]->isUnknown()));
  }
  answer.message = concat(
      kFailed, errors.empty() ? "nodepool requirements filtered out all available instance types" : join(errors, "; "));
  return answer;
}

void addNewNodes(const Cluster& cluster, const scale_up::Question& question, const Inventory& inventory,
                 const Pass& pass, scale_up::Plan& out) {
  std::vector<std::pair<scale_up::NewNode, const Planned*>> nodes;
  for (const Planned& planned : pass.planned()) {
    scale_up::NewNode& node = nodes.emplace_back(claimFor(planned), &planned).first;
    for (const PodId pod : planned.pods) node.pods.push_back(cluster.pod(pod).key());
    std::ranges::sort(node.pods, api::ByKey());
  }
  std::ranges::sort(nodes, api::ByKey(), [](const auto& entry) { return entry.first.pods[0]; });
  std::map<Symbol, std::int64_t, ByText> numbers;
  std::map<Symbol, std::int64_t, ByText> lastNodes;
  for (auto& [node, planned] : nodes) {
    node.name = concat(node.pool, '-', ++numbers[node.pool]);
    outcome::ScaleUp answer = answered(Growth::NewNode);
    answer.pool = node.pool;
    answer.newNode = node.name;
    // One pass does not count its own new nodes against `limits.nodes`; see subtractMax in scheduler.go.
    const api::Quantity* nodesLeft = planned->pool->left.find(Symbol("nodes"));
    answer.partial =
        planned->machines[0]->isUnknown() || (nodesLeft != nullptr && nodesLeft->value() < numbers[node.pool]);
    for (const PodId pod : planned->pods) out.pods[pod] = answer;
    if (question.wantsNodes)
      launch(cluster, inventory, *planned,
             scale_up::unusedNodeName(cluster, concat(node.pool, "-new-"), lastNodes[node.pool]), out.joining);
    out.newNodes.push_back(std::move(node));
  }
  for (const Host& host : inventory.hosts) {
    if (question.wantsNodes && !host.initialized && !host.added.empty() && whyStuck(cluster, host).empty())
      initialize(cluster, inventory, host, out.joining);
  }
}

}  // namespace

bool runsIn(const Cluster& cluster) { return cluster.has(api::NodePool::kKind); }

scale_up::Plan plan(Cluster& cluster, const scale_up::Question& question) {
  scale_up::Plan out;
  Inventory inventory(cluster, out.warnings);
  std::vector<PodId> queue;
  for (const PodId pod : question.pods) {
    if (std::optional<outcome::ScaleUp> answer = answerAtOnce(cluster, inventory, cluster.pod(pod))) {
      out.pods[pod] = std::move(*answer);
    } else {
      queue.push_back(pod);
    }
  }
  const bool hasPools = std::ranges::any_of(inventory.pools, &Pool::ready);
  const std::vector<PodId> pending = queue;
  if (hasPools && inventory.unlaunched == nullptr)
    queue.insert(queue.end(), inventory.displaced.begin(), inventory.displaced.end());
  if (!hasPools) inventory.hosts.clear();
  Pass pass(cluster, inventory, queue);
  for (const PodId pod : pending) {
    const Placement& placement = pass.placementOf(pod);
    if (placement.planned != nullptr) continue;
    out.pods[pod] = !hasPools                   ? answered(Growth::Refused, "no dynamic nodepools found")
                    : placement.host != nullptr ? inFlightOn(*placement.host)
                                                : refusedFor(placement, pass);
  }
  addNewNodes(cluster, question, inventory, pass, out);
  if (question.advised) out.advice = adviceFor(cluster, question, out.pods.at(question.advised), inventory, pass);
  const auto lacksCatalogue = [](const Pool& pool) { return pool.catalogue[0]->isUnknown(); };
  if (std::ranges::any_of(inventory.pools, lacksCatalogue) && !pending.empty()) {
    out.warnings.push_back({"NoInstanceTypes",
                            "the input has no instance types, so Karpenter is taken to find one of any size; add the "
                            "output of: aws ec2 describe-instance-types --output json"});
  }
  return out;
}

}  // namespace ksched::karpenter
