#include "analysis/fixes/node_proposals.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "actors/controllers/clone_node.h"
#include "analysis/fixes/fix_wording.h"
#include "api/affinity.h"
#include "api/conventions.h"
#include "api/node.h"
#include "api/pod.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/occupancy.h"
#include "cluster/owner.h"
#include "cluster/resources.h"
#include "evidence/evidence.h"
#include "evidence/patch.h"

namespace ksched::analysis {
namespace {

constexpr std::size_t kGroupsTried = 3;
constexpr std::size_t kNodesAskedToDiffer = 64;

// Unset if no new node like this one could take the pod.
std::optional<AddNodes> shapedLike(const Cluster& cluster, const Survey::Node& near) {
  const api::Node& node = cluster.node(near.id);
  AddNodes nodes{node.metadata.name};
  // A node that a fix has added is no example: it is not there when the fix is carried out afresh.
  if (near.ruledOut || api::isForOnePod(node) || !initialLookup(cluster)(node.kind(), node.key())) return std::nullopt;
  if (!std::ranges::all_of(near.obstacles,
                           [&](const Obstacle& obstacle) { return obstacle.cause->shapeNewNode(obstacle, nodes); }))
    return std::nullopt;
  if (!api::isControlPlane(node)) return nodes;
  for (const auto& [key, value] : node.labels()) {
    if (api::meaningOfTaint(key).role == api::TaintRole::ControlPlane || key == "kubernetes.io/role")
      nodes.differences.push_back(Op::remove(Path("metadata/labels") / key));
  }
  nodes.needs.emplace_back("no control plane");
  return nodes;
}

bool spreadsOverDomains(const api::Pod& pod) {
  return std::ranges::any_of(*pod.spec.topologySpreadConstraints, [](const api::TopologySpreadConstraint& spread) {
    return spread.whenUnsatisfiable == api::WhenUnsatisfiable::DoNotSchedule &&
           spread.topologyKey != api::kHostnameLabel;
  });
}

// Of the nodes that the steps have added: how many pods like this one each has taken, and how many one could hold.
std::int64_t podsPerNewNode(const Cluster& cluster, PodId pod, Symbol like) {
  constexpr std::int64_t kUsualZones = 3;
  const NodeId node = cluster.nodeId(controllers::nameOfClone(like, 1));
  if (!node) return INT64_MAX;
  if (!spreadsOverDomains(cluster.pod(pod))) {
    const Owner owner = ownerOf(cluster, cluster.pod(pod));
    return std::ranges::count_if(cluster.occupancy(node).pods, [&](const Occupancy::Resident& other) {
      return ownerOf(cluster, cluster.pod(other.id)) == owner;
    });
  }
  // The spread held back the first node, and the other zones take their share.
  const Resources& needs = cluster.footprint(pod).requests;
  const Resources& has = cluster.allocatable(node);
  return kUsualZones * std::min({has.pods, has.cpu / std::max<std::int64_t>(needs.cpu, 1),
                                 has.memory / std::max<std::int64_t>(needs.memory, 1), std::int64_t{INT32_MAX}});
}

}  // namespace

Proposal addingNodes(AddNodes nodes) {
  // A kind of node that the cluster does not have comes after a toleration that the pod evidently meant.
  const double size = nodes.needs.empty() ? 0.55 : 3.25;
  return {Action::AddNodes, summaryOf(nodes), {std::move(nodes)}, size};
}

void proposeNewNode(const Cluster& cluster, const Survey& survey, Proposals& out) {
  std::vector<std::pair<Symbol, Symbol>> groups;
  std::optional<AddNodes> different;
  std::size_t asked = 0;
  for (const Survey::Node& near : survey.nodes()) {
    const std::pair group(api::poolOf(cluster.node(near.id)), api::zoneOf(cluster.node(near.id)));
    if (contains(groups, group) || (!near.yieldsToEviction() && ++asked > kNodesAskedToDiffer)) continue;
    std::optional<AddNodes> nodes = shapedLike(cluster, near);
    if (nodes && !nodes->needs.empty() && (!different || nodes->needs.size() < different->needs.size()))
      different = nodes;
    if (!nodes || !nodes->needs.empty()) continue;
    out.push_back(addingNodes(std::move(*nodes)));
    groups.push_back(group);
    if (groups.size() == kGroupsTried) return;
  }
  if (groups.empty() && different) out.push_back(addingNodes(std::move(*different)));
}

void addNodesForAll(const Cluster& cluster, PodId pod, std::int64_t missing, const FixSteps& steps,
                    Proposals& proposals) {
  if (std::ranges::count(steps, Action::AddNodes, &Proposal::action) == 0) return;
  for (Proposal& proposal : proposals) {
    if (proposal.first<AddNodes>() == nullptr) continue;
    auto& nodes = std::get<AddNodes>(proposal.changes[0]);
    // Rounded down, as the next round sees to the rest.
    if (const std::int64_t each = podsPerNewNode(cluster, pod, nodes.like); each > 0)
      nodes.count = std::max<std::int64_t>(missing / each, 1);
  }
}

}  // namespace ksched::analysis
