#include "actors/scale_up/new_nodes.h"

#include <map>
#include <string>

#include "actors/controllers/daemon_pods.h"
#include "api/container.h"
#include "api/conventions.h"
#include "api/node.h"
#include "api/object.h"
#include "api/resource_list.h"
#include "apiserver/api_server.h"
#include "base/phrases.h"
#include "base/shared.h"
#include "base/text.h"
#include "cluster/owner.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "load/codec.h"
#include "load/core_fields.h"

namespace ksched::scale_up {

api::Pod daemonPodOf(const api::DaemonSet& set) {
  api::Pod pod;
  pod.metadata = {.name = set.metadata.name, .ns = set.metadata.ns, .labels = set.spec.podTemplate.metadata.labels};
  pod.metadata.ownerReferences.edit().push_back({Symbol(api::DaemonSet::kKind.apiVersion),
                                                 Symbol(api::DaemonSet::kKind.name), set.metadata.name,
                                                 set.metadata.uid, true});
  pod.spec = set.spec.podTemplate.spec;
  for (SharedList<api::Container>* list : {&pod.spec.containers, &pod.spec.initContainers}) {
    for (api::Container& container : list->edit())
      api::fillFrom(container.resources.requests, container.resources.limits);
  }
  controllers::addDaemonTolerations(pod.spec);
  return pod;
}

api::Pod runningOn(api::Pod pod, Symbol node) {
  pod.metadata.name = Symbol(concat(pod.metadata.name, '-', node));
  pod.metadata.uid = apiserver::uidFor(pod);
  pod.spec.nodeName = node;
  pod.status.phase = api::PodPhase::Running;
  controllers::pinToNode(pod, node);
  return pod;
}

Symbol unusedNodeName(const Cluster& cluster, std::string_view prefix, std::int64_t& last) {
  Symbol name;
  do {
    name = Symbol(concat(prefix, ++last));
  } while (cluster.nodeId(name));
  return name;
}

std::vector<Symbol> lostZones(const Cluster& cluster) {
  struct Zone {
    bool hasLive = false;
    bool hasNewlyDown = false;
  };
  std::map<Symbol, Zone, ByText> zones;
  for (const auto* node : cluster.all<api::Node>()) {
    Zone& zone = zones[api::zoneOf(*node)];
    zone.hasLive = zone.hasLive || !api::isDown(*node);
    if (zone.hasLive) continue;
    const auto* before = api::as<api::Node>(initialLookup(cluster)(api::Node::kKind, node->key()));
    zone.hasNewlyDown = zone.hasNewlyDown || (before != nullptr && !api::isDown(*before));
  }
  std::vector<Symbol> lost;
  for (const auto& [name, zone] : zones) {
    if (!name.empty() && !zone.hasLive && zone.hasNewlyDown) lost.push_back(name);
  }
  return lost;
}

Proposal toleratingPool(const Cluster& cluster, PodId pod, const std::vector<api::Taint>& taints, std::string_view noun,
                        bool isMeant) {
  Ops ops;
  std::vector<std::string> words;
  for (const api::Taint& taint : taints) {
    const api::Toleration toleration{
        taint.key, taint.value.empty() ? api::TolerationOperator::Exists : api::TolerationOperator::Equal, taint.value,
        taint.effect};
    ops.push_back(Op::append("spec/tolerations", load::treeOf(toleration)));
    words.push_back(toString(taint));
  }
  return {Action::Tolerate,
          "Tolerate " + listed(words),
          {editing(cluster, pod, std::move(ops))},
          0.1,
          isMeant ? "" : concat("That taint sets ", noun, " aside for other workloads."),
          !isMeant};
}

}  // namespace ksched::scale_up
