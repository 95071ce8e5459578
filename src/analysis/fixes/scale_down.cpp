#include "analysis/fixes/scale_down.h"

#include <algorithm>
#include <map>
#include <string>

#include "api/conventions.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "cluster/pod_order.h"
#include "evidence/change.h"
#include "evidence/patch.h"

namespace ksched::analysis {
namespace {

const api::Deployment* deploymentOf(const Cluster& cluster, const api::Pod& pod) {
  const Owner owner = ownerOf(cluster, pod);
  // An HPA would undo a change by hand, and takes no notice of a Deployment that is scaled to zero.
  const auto scalesIt = [&](const api::HorizontalPodAutoscaler* hpa) {
    return hpa->targetKind == owner.kind && hpa->targetName == owner.key.name;
  };
  if (std::ranges::any_of(cluster.all<api::HorizontalPodAutoscaler>(owner.key.ns), scalesIt)) return nullptr;
  return owner.is(api::Deployment::kKind) ? cluster.find<api::Deployment>(owner.key.ns, owner.key.name) : nullptr;
}

// How much of what the pod needs is missing, summed over resources as shares of the need.
double missingShare(const Resources& needs, const Resources& free) {
  const auto share = [](std::int64_t needed, std::int64_t left) {
    return needed > 0 && needed > left
               ? (static_cast<double>(needed) - static_cast<double>(left)) / static_cast<double>(needed)
               : 0;
  };
  double sum = share(needs.cpu, free.cpu) + share(needs.memory, free.memory) + share(needs.pods, free.pods) +
               share(needs.ephemeralStorage, free.ephemeralStorage);
  for (const auto& [name, needed] : needs.scalars) sum += share(needed, free.scalars.get(name));
  return sum;
}

}  // namespace

std::vector<PodId> replicasInTheWay(const Cluster& cluster, PodId pod, NodeId node) {
  std::vector<PodId> candidates;
  for (const Occupancy::Resident resident : cluster.occupancy(node).pods) {
    const api::Pod& other = cluster.pod(resident.id);
    const bool spared = other.assumed || other.terminating() || other.metadata.ns == api::kSystemNamespace ||
                        !api::whyItMustStay(other).empty();
    if (!spared && deploymentOf(cluster, other) != nullptr) candidates.push_back(resident.id);
  }
  sortByKey(cluster, candidates);

  const Resources& needs = cluster.footprint(pod).requests;
  Resources free = cluster.allocatable(node);
  free.add(cluster.occupancy(node).requested, -1);
  const auto missingWithout = [&](PodId replica) {
    Resources more = free;
    more.add(cluster.footprint(replica).requests, 1);
    return missingShare(needs, more);
  };
  std::vector<PodId> chosen;
  while (missingShare(needs, free) > 0) {
    const auto best = std::min_element(candidates.begin(), candidates.end(),
                                       [&](PodId a, PodId b) { return missingWithout(a) < missingWithout(b); });
    if (best == candidates.end() || missingWithout(*best) >= missingShare(needs, free)) return {};
    free.add(cluster.footprint(*best).requests, 1);
    chosen.push_back(*best);
    candidates.erase(best);
  }
  return chosen;
}

Proposal scalingDown(const Cluster& cluster, const std::vector<PodId>& replicas) {
  std::map<api::NamespacedName, std::vector<PodId>, api::ByKey> byDeployment;
  for (const PodId pod : replicas) byDeployment[deploymentOf(cluster, cluster.pod(pod))->key()].push_back(pod);

  Proposal proposal{Action::ScaleDown, "", {}, 0, "Those workloads then have fewer replicas."};
  std::vector<std::string> parts;
  for (const auto& [key, pods] : byDeployment) {
    const api::Deployment& deployment = *cluster.find<api::Deployment>(key.ns, key.name);
    const std::int32_t before = deployment.spec.replicas.value_or(1);
    const std::int32_t after = std::max(before - static_cast<std::int32_t>(pods.size()), 0);
    parts.push_back(concat(toString(key), " from ", before, " to ", after));
    proposal.size = std::max(proposal.size, after == 0 ? 0.95 : 0.6 * (before - after) / before);

    // The annotation decides which running replicas go.
    for (const PodId pod : after > 0 ? pods : std::vector<PodId>()) {
      proposal.changes.emplace_back(Patch{
          cluster.pod(pod), {Op::set(Path("metadata/annotations") / api::kDeletionCostAnnotation, Symbol("-1000"))}});
    }
    proposal.changes.emplace_back(Patch{deployment, {Op::set("spec/replicas", after)}});
  }
  proposal.summary = concat(parts.size() == 1 ? "Scale Deployment " : "Scale Deployments ", someOf(parts));
  return proposal;
}

}  // namespace ksched::analysis
