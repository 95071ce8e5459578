#include "plugins/vacating/vacating.h"

#include <cstdint>
#include <optional>
#include <string>

#include "api/conventions.h"
#include "api/pod.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "apiserver/budgets.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "cluster/pod_order.h"
#include "evidence/change.h"
#include "framework/trial.h"

namespace ksched::plugins {
namespace {

constexpr std::size_t kMostPodsVacated = 3;

enum class Departure : std::uint8_t { FinishDeleting, DeleteUnstarted, Move };

std::optional<Departure> departureOf(const Cycle& cycle, const api::Pod& other) {
  if (!other.hasNode() || other.assumed) return std::nullopt;
  if (other.terminating()) return Departure::FinishDeleting;
  // Only a rollout's strategy may stop a replica for another of its workload.
  if (api::isTiedToNode(other) || !other.stored || ownerOf(cycle.cluster, other) == ownerOf(cycle.cluster, cycle.pod))
    return std::nullopt;
  if (other.metadata.controller() == nullptr && isIdle(other)) return Departure::DeleteUnstarted;
  return mayBeRestarted(cycle.cluster, other) ? std::optional(Departure::Move) : std::nullopt;
}

// Why moving the pod costs more than moving a replica, if it does: it may be a database, or a job that is under way.
std::string costOfMoving(const api::Pod& pod) {
  if (pod.metadata.ns == api::kSystemNamespace) return "That restarts a part of the cluster itself.";
  const Symbol kind = pod.metadata.controllerKind();
  return kind == api::ReplicaSet::kKind.name ? "" : concat("That restarts a pod of a ", kind, '.');
}

Proposal moving(const std::vector<const api::Pod*>& pods, const std::string& names, double size) {
  Proposal proposal{Action::Move, "Move " + names, {}, 0.2 + 0.5 * size};
  for (const api::Pod* pod : pods) {
    const auto* last = proposal.changes.empty() ? nullptr : &std::get<Move>(proposal.changes.back());
    if (last == nullptr || last->node != pod->spec.nodeName) proposal.changes.emplace_back(Move{pod->spec.nodeName});
    std::get<Move>(proposal.changes.back()).pods.push_back(pod->key());
    if (std::string cost = costOfMoving(*pod); !cost.empty()) {
      proposal.caution = std::move(cost);
      proposal.size = 0.7 + 0.3 * size;
    }
  }
  return proposal;
}

Proposal deleting(const std::vector<const api::Pod*>& pods, const std::string& names, double size) {
  const bool force = pods[0]->terminating();
  Proposal proposal = force
                          ? Proposal{Action::FinishDeleting,
                                     "Finish deleting " + names,
                                     {},
                                     size,
                                     "Force it only once its containers have stopped; a finalizer would still hold it."}
                          : Proposal{Action::DeleteObject,
                                     concat("Delete ", names, ", bound but not started"),
                                     {},
                                     size,
                                     "Nothing would create it again."};
  for (const api::Pod* pod : pods) proposal.changes.emplace_back(Delete{*pod, force});
  return proposal;
}

}  // namespace

bool isIdle(const api::Pod& pod) {
  return pod.terminating() || !pod.hasNode() || pod.status.phase == api::PodPhase::Pending;
}

std::vector<PodId> holdersOn(const Cycle& cycle, NodeId node) {
  const Cluster& cluster = cycle.cluster;
  std::vector<PodId> pods;
  for (const Occupancy::Resident& resident : cluster.occupancy(node).pods) pods.push_back(resident.id);
  for (const PodId nominated : cluster.nominatedPods(node)) {
    if (holdsRoomAgainst(cycle, nominated)) pods.push_back(nominated);
  }
  sortByKey(cluster, pods);
  return pods;
}

bool mayBeRestarted(const Cluster& cluster, const api::Pod& pod) {
  return api::whyItMustStay(pod).empty() && apiserver::Evictions(cluster).request(pod) == nullptr;
}

bool canLeave(const Cycle& cycle, const api::Pod& other) { return departureOf(cycle, other).has_value(); }

void proposeVacating(const Cycle& cycle, const std::vector<PodId>& pods, double share, Proposals& out) {
  if (pods.empty() || pods.size() > kMostPodsVacated) return;
  const std::optional<Departure> departure = departureOf(cycle, cycle.cluster.pod(pods[0]));
  if (!departure) return;
  std::vector<std::string> names;
  std::vector<const api::Pod*> leaving;
  std::vector<PodId> inOrder = pods;
  sortByKey(cycle.cluster, inOrder);
  apiserver::Evictions evictions(cycle.cluster);
  for (const PodId id : inOrder) {
    leaving.push_back(&cycle.cluster.pod(id));
    if (departure == Departure::Move && evictions.request(*leaving.back()) != nullptr) return;
    if (departureOf(cycle, *leaving.back()) != departure) return;
    names.push_back(toString(leaving.back()->key()));
  }
  const double size = (share + static_cast<double>(pods.size() - 1)) / kMostPodsVacated;
  out.push_back((departure == Departure::Move ? moving : deleting)(leaving, listed(names), size));
}

}  // namespace ksched::plugins
