#include "world/node_manifests.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "actors/controllers/blueprint.h"
#include "actors/controllers/daemon_pods.h"
#include "actors/controllers/replacement.h"
#include "api/lookup.h"
#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/taint.h"
#include "api/workloads.h"
#include "base/lists.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/occupancy.h"
#include "cluster/owner.h"
#include "release/release.h"

namespace ksched::world {
namespace {

// One that bears the taint only for a time goes in the end.
bool mustLeave(const api::Pod& pod, const api::Taint& taint, const release::Release& release) {
  std::vector<api::Toleration> lasting = *pod.spec.tolerations;
  std::erase_if(lasting, [](const api::Toleration& one) { return one.tolerationSeconds.has_value(); });
  return taint.effect == api::TaintEffect::NoExecute && !api::tolerates(lasting, taint, release);
}

std::vector<std::shared_ptr<const api::Pod>> podsOn(const Cluster& cluster, const api::Node& node) {
  std::vector<std::shared_ptr<const api::Pod>> pods;
  for (const Occupancy::Resident resident : cluster.occupancy(cluster.nodeId(node.metadata.name)).pods)
    pods.push_back(cluster.podPtr(resident.id));
  return pods;
}

void evictForTaints(apiserver::ApiServer& server, const api::Node& before, const api::Node& node) {
  for (const std::shared_ptr<const api::Pod>& pod : podsOn(server.cluster(), node)) {
    const auto taint = std::ranges::find_if(*node.spec.taints, [&](const api::Taint& one) {
      return !contains(*before.spec.taints, one) && mustLeave(*pod, one, server.cluster().release());
    });
    if (taint == node.spec.taints->end() || !pod->stored) continue;
    server.deletePod(*pod);
    if (!api::isTiedToNode(*pod))
      controllers::replacePod(server, *pod, concat("evicted from ", node.metadata.name, " by the taint ", taint->key));
  }
}

using Daemons = std::vector<std::pair<const api::DaemonSet*, controllers::Blueprint>>;

// `before` is null for a new node.
void followWithDaemons(apiserver::ApiServer& server, const Daemons& daemons, const api::Node* before,
                       const api::Node& node) {
  const Cluster& cluster = server.cluster();
  for (const auto& daemon : daemons) {
    const api::DaemonSet* set = daemon.first;
    const controllers::Blueprint& blueprint = daemon.second;
    const auto runsOn = [&](const api::Node& one, bool alreadyThere) {
      return controllers::daemonRunsOn(blueprint.pod.spec, one, alreadyThere, cluster.release());
    };
    bool hasPod = false;
    for (const std::shared_ptr<const api::Pod>& pod : podsOn(cluster, node)) {
      if (ownerOf(cluster, *pod) != asOwner(*set)) continue;
      hasPod = true;
      if (!runsOn(node, true)) server.deletePod(*pod);
    }
    if (hasPod || !runsOn(node, false) || (before != nullptr && runsOn(*before, false))) continue;
    api::Pod pod = blueprint.podNumbered(0, Symbol(concat(set->metadata.name, '-', node.metadata.name)));
    controllers::pinToNode(pod, node.metadata.name);
    server.noteRefusal(pod, controllers::create(server, blueprint, pod));
  }
}

}  // namespace

void reactToNodeManifests(apiserver::ApiServer& server, const api::Snapshot& snapshot) {
  const api::Lookup replaced = api::lookupIn(snapshot.replaced);
  const std::vector<const api::Node*> nodes = server.cluster().all<api::Node>();
  const auto wasStored = [&](const api::Node* node) { return node->stored || replaced(node->kind(), node->key()); };
  if (std::ranges::all_of(nodes, &api::Node::stored) || std::ranges::none_of(nodes, wasStored)) return;
  Daemons daemons;
  for (const auto* set : server.cluster().all<api::DaemonSet>()) {
    if (set->stored) daemons.emplace_back(set, controllers::blueprintOf(server.cluster(), *set));
  }
  for (const api::Node* node : nodes) {
    if (node->stored) continue;
    const auto* before = api::as<api::Node>(replaced(node->kind(), node->key()));
    if (before != nullptr) evictForTaints(server, *before, *node);
    followWithDaemons(server, daemons, before, *node);
  }
}

}  // namespace ksched::world
