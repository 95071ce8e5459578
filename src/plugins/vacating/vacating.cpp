#include "plugins/vacating/vacating.h"

#include <optional>

#include "api/well_known.h"
#include "api/workloads.h"
#include "base/phrases.h"
#include "cluster/pod_order.h"
#include "cluster/pod_selectors.h"
#include "evidence/revisions.h"
#include "framework/trial.h"

namespace ksched::plugins {
namespace {

constexpr std::size_t kMostPodsVacated = 3;

enum class Departure : std::uint8_t { FinishDeleting, RetireOldReplica, RetireReplica, DeleteUnstarted, Move };

std::optional<Departure> departureOf(const Cycle& cycle, const api::Pod& other) {
  if (!other.hasNode() || other.assumed) return std::nullopt;
  if (other.terminating()) return Departure::FinishDeleting;
  if (api::isTiedToNode(other)) return std::nullopt;
  if (const Revision revision = revisionOf(cycle.cluster, other, cycle.pod); mayBeRetired(revision)) {
    return revision == Revision::Older ? Departure::RetireOldReplica : Departure::RetireReplica;
  }
  if (other.metadata.controller() == nullptr) {
    return isIdle(other) ? std::optional(Departure::DeleteUnstarted) : std::nullopt;
  }
  return mayBeRestarted(cycle.cluster, other) ? std::optional(Departure::Move) : std::nullopt;
}

// Why moving the pod costs more than moving a replica, if it does: it may be a database, or a job that is under way.
std::string costOfMoving(const api::Pod& pod) {
  if (pod.metadata.ns == api::kSystemNamespace) return "That restarts a part of the cluster itself.";
  const Symbol kind = pod.metadata.controllerKind();
  return kind == api::ReplicaSet::kKind.name ? "" : concat("That restarts a pod of a ", kind, '.');
}

void addDeparture(Departure departure, PodId id, const api::Pod& pod, Proposal& out) {
  Command& command = out.commands.emplace_back(deletionOf(pod));
  if (departure == Departure::FinishDeleting) command.insert(command.end(), {"--force", "--grace-period=0"});
  if (departure != Departure::Move) {
    out.edits.emplace_back(removed(pod));
    return;
  }
  out.edits.emplace_back(edited(pod, [](api::Pod& copy) { copy.spec.nodeName = {}; }));
  out.displaced.push_back(id);
  if (std::string cost = costOfMoving(pod); !cost.empty()) {
    out.caution = std::move(cost);
    out.risk = Risk::Serious;
  }
}

void describeDeparture(Departure departure, const std::string& names, Proposal& out) {
  switch (departure) {
    case Departure::FinishDeleting:
      out.action = "finish-deleting";
      out.summary = "Finish deleting " + names;
      out.risk = Risk::Slight;
      out.caution = "Force it only once its containers have stopped; a finalizer would still hold it.";
      break;
    case Departure::RetireOldReplica:
    case Departure::RetireReplica: {
      const bool isOld = departure == Departure::RetireOldReplica;
      out.action = "retire-replica";
      out.summary =
          concat("Remove ", names, " of ", revisionPhrase(isOld ? Revision::Older : Revision::Unordered), " first");
      out.risk = Risk::Slight;
      out.caution = concat(isOld ? "The" : "Only if that is the old one. Then the",
                           " rollout does this by itself if its maxUnavailable is at least 1.");
      break;
    }
    case Departure::DeleteUnstarted:
      out.action = "delete-unstarted";
      out.summary = concat("Delete ", names, ", bound but not started");
      out.caution = "Nothing would create it again.";
      break;
    case Departure::Move:
      out.action = "move";
      out.summary = "Move " + names;
      out.size = 0.25 + 0.75 * out.size;  // trimming the pod's own request a little is milder
      break;
  }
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

Command deletionOf(const api::Pod& pod) {
  return {"-n", pod.metadata.ns.str(), "delete", concat("pod/", pod.metadata.name)};
}

bool mayBeRestarted(const Cluster& cluster, const api::Pod& pod) {
  for (const api::PodDisruptionBudget* budget : cluster.index<PodSelectors>().budgets(pod)) {
    if (budget->status.disruptionsAllowed <= 0) return false;
  }
  return pod.metadata.controller() != nullptr;
}

bool canLeave(const Cycle& cycle, const api::Pod& other) { return departureOf(cycle, other).has_value(); }

void proposeVacating(const Cycle& cycle, const std::vector<PodId>& pods, double share, Proposals& out) {
  if (pods.empty() || pods.size() > kMostPodsVacated) return;
  const std::optional<Departure> departure = departureOf(cycle, cycle.cluster.pod(pods[0]));
  if (!departure) return;
  Proposal proposal{.size = (share + static_cast<double>(pods.size() - 1)) / kMostPodsVacated};
  std::vector<std::string> names;
  std::vector<PodId> inOrder = pods;
  sortByKey(cycle.cluster, inOrder);
  for (const PodId id : inOrder) {
    const api::Pod& other = cycle.cluster.pod(id);
    if (departureOf(cycle, other) != departure) return;
    names.push_back(toString(other.key()));
    addDeparture(*departure, id, other, proposal);
  }
  describeDeparture(*departure, listed(names), proposal);
  out.push_back(std::move(proposal));
}

}  // namespace ksched::plugins
