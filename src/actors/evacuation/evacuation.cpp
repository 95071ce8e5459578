#include "actors/evacuation/evacuation.h"

#include <algorithm>
#include <string>
#include <unordered_set>

#include "actors/controllers/daemon_pods.h"
#include "actors/controllers/replacement.h"
#include "actors/evacuation/disruptions.h"
#include "api/disruption_budget.h"
#include "api/pod.h"
#include "api/taint.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "apiserver/budgets.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/time.h"
#include "cluster/occupancy.h"
#include "cluster/owner.h"
#include "cluster/pod_order.h"
#include "cluster/pod_selectors.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "release/release.h"
#include "scheduler/scheduler.h"

namespace ksched::evacuation {
namespace {

std::vector<PodId> residentsOf(const Cluster& cluster, const std::vector<NodeId>& nodes) {
  std::vector<PodId> pods;
  for (const NodeId node : nodes) {
    for (const Occupancy::Resident resident : cluster.occupancy(node).pods) pods.push_back(resident.id);
  }
  sortUnique(pods, ByPodKey{cluster});
  return pods;
}

void dropNominations(Cluster& cluster, NodeId node) {
  for (const PodId id : std::vector(cluster.nominatedPods(node))) {
    cluster.apply(edited(cluster.pod(id), [](api::Pod& copy) { copy.status.nominatedNodeName = {}; }));
  }
}

api::Taint unreachable(api::TaintEffect effect) { return {.key = api::kUnreachableTaintKey, .effect = effect}; }

void markUnreachable(api::Node& node) {
  for (const auto effect : {api::TaintEffect::NoSchedule, api::TaintEffect::NoExecute})
    addOnce(node.spec.taints.edit(), unreachable(effect));
  node.status.conditions = std::vector<api::Condition>{{Symbol("Ready"), Symbol("Unknown"), Symbol("NodeStatusUnknown"),
                                                        Symbol("Kubelet stopped posting node status.")}};
}

bool staysForEver(const api::Pod& pod, const release::Release& release) {
  bool tolerated = false;
  for (const api::Toleration& toleration : pod.spec.tolerations) {
    if (!api::tolerates({toleration}, unreachable(api::TaintEffect::NoExecute), release)) continue;
    if (toleration.tolerationSeconds) return false;
    tolerated = true;
  }
  return tolerated;
}

void abandon(apiserver::ApiServer& server, const api::Pod& pod) {
  Cluster& cluster = server.cluster();
  const std::string fate = concat("lost with ", pod.spec.nodeName);
  if (staysForEver(pod, cluster.release()))
    return controllers::noteLoss(cluster, pod,
                                 concat("it is ", fate, ", and is never evicted, as it tolerates unreachable nodes"));
  cluster.apply(edited(pod, [](api::Pod& copy) {
    copy.metadata.deletionTimestamp = Time{};
    copy.abandoned = true;
  }));
  if (ownerOf(cluster, pod).is(api::StatefulSet::kKind)) {
    return controllers::noteLoss(
        cluster, pod, concat("it is ", fate, ", and its StatefulSet makes it again only once it is force-deleted"),
        /*awaitsForceDelete=*/true);
  }
  Symbol name = pod.metadata.name;
  while (cluster.podId({pod.metadata.ns, name})) name = Symbol(concat(name, "-new"));
  controllers::replacePod(server, pod, fate, name);
}

std::string whyKept(const Cluster& cluster, const api::Pod& pod, const api::PodDisruptionBudget& budget) {
  std::vector<std::string> names;
  for (const api::PodDisruptionBudget* one : cluster.index<PodSelectors>().budgets(pod))
    names.push_back(toString(one->key()));
  if (names.size() == 1) return concat(describe(budget), " allows no eviction");
  return concat("PodDisruptionBudgets ", listed(names), " cover it, and the API evicts no pod that has more than one");
}

class Evacuation final : public actors::Actor {
 public:
  void step(actors::Turn& turn) override {
    const auto* found = turn.cluster.find<Drain>({});
    blocked_.clear();
    if (found == nullptr) return;
    Drain rest = *found;
    apiserver::Evictions evictions(turn.cluster);
    std::vector<std::shared_ptr<const api::Pod>> leaving;
    const std::size_t done = std::erase_if(rest.pods, [&](api::NamespacedName key) {
      const PodId id = turn.cluster.podId(key);
      const NodeId node = id ? turn.cluster.nodeOf(id) : NodeId();
      if (!node || !turn.cluster.cordonedNodes().contains(node)) return true;
      const api::PodDisruptionBudget* budget = evictions.request(turn.cluster.pod(id));
      if (budget == nullptr) {
        leaving.push_back(turn.cluster.podPtr(id));
      } else {
        blocked_.push_back({turn.cluster.podPtr(id), Fate::Blocked,
                            concat(whyKept(turn.cluster, turn.cluster.pod(id), *budget), ", so the drain of ",
                                   turn.cluster.nodeName(node), " does not end")});
      }
      return budget == nullptr;
    });
    if (done == 0) return;
    turn.cluster.apply(rest.pods.empty() ? Edit(removed(rest)) : put(rest));
    for (const auto& pod : leaving) {
      turn.server.deletePod(*pod);
      controllers::replacePod(turn.server, *pod, concat("evicted from ", pod->spec.nodeName));
    }
  }

  void finish(actors::Turn& turn, outcome::Outcome& outcome) override {
    const auto section = std::make_shared<Disruptions>();
    // Until pods are placed, a budget may yet recover.
    if (turn.settings.scheduler != nullptr && !turn.settings.each) section->entries = std::move(blocked_);
    std::erase_if(section->entries, [&](const Disruptions::Entry& entry) {
      return turn.cluster.get(controllers::Loss::kKind, entry.pod->key()) != nullptr;
    });
    for (const auto* loss : turn.cluster.all<controllers::Loss>()) {
      section->entries.push_back(
          {loss->pod, loss->awaitsForceDelete ? Fate::AwaitsForceDelete : Fate::Lost, loss->why});
    }
    for (Disruptions::Entry& entry : section->entries) {
      if (entry.fate == Fate::AwaitsForceDelete && turn.settings.scheduler != nullptr)
        entry.message += afterForceDelete(turn, *entry.pod);
    }
    std::ranges::sort(section->entries, api::ByKey(), [](const Disruptions::Entry& entry) { return entry.pod->key(); });
    if (!section->entries.empty()) outcome.sections.push_back(section);
  }

 private:
  static std::string afterForceDelete(actors::Turn& turn, const api::Pod& pod) {
    const Transaction untouched(turn.cluster);
    turn.server.deletePod(pod);
    if (const std::string refusal = turn.server.recreatePod(pod, pod.metadata.name); !refusal.empty())
      return concat("; even then it would be refused: ", apiserver::groundsOf(refusal));
    const outcome::PodOutcome again = scheduler::attemptAlone(*turn.settings.scheduler, turn.cluster,
                                                              turn.cluster.podId(pod.key()), outcome::Detail::Brief)
                                          .outcome;
    if (!again.node.empty()) return concat("; it would then fit on ", again.node);
    return concat("; even then it would not fit",
                  again.diagnosis.unschedulablePlugins.empty()
                      ? ""
                      : concat(" (", join(again.diagnosis.unschedulablePlugins, ", "), ')'));
  }

  std::vector<Disruptions::Entry> blocked_;
};

}  // namespace

Put cordoned(const api::Node& node) {
  return edited(node, [](api::Node& copy) {
    copy.spec.unschedulable = true;
    addOnce(copy.spec.taints.edit(), api::cordonTaint());
  });
}

Put uncordoned(const api::Node& node) {
  return edited(node, [](api::Node& copy) {
    copy.spec.unschedulable = false;
    std::erase(copy.spec.taints.edit(), api::cordonTaint());
  });
}

void evictInTurn(Cluster& cluster, const std::vector<PodId>& pods) {
  const auto* earlier = cluster.find<Drain>({});
  Drain all = earlier != nullptr ? *earlier : Drain();
  for (const PodId pod : pods) all.pods.push_back(cluster.pod(pod).key());
  if (!all.pods.empty()) cluster.apply(put(std::move(all)));
}

void drain(Cluster& cluster, const std::vector<NodeId>& nodes) {
  std::vector<PodId> pods = residentsOf(cluster, nodes);
  std::erase_if(pods, [&](PodId pod) { return api::isTiedToNode(cluster.pod(pod)); });
  for (const NodeId node : nodes) {
    cluster.apply(cordoned(cluster.node(node)));
    dropNominations(cluster, node);
  }
  evictInTurn(cluster, pods);
}

void remove(apiserver::ApiServer& server, const std::vector<NodeId>& nodes) {
  if (nodes.empty()) return;
  Cluster& cluster = server.cluster();
  std::vector<PodId> pods = residentsOf(cluster, nodes);
  std::unordered_set<Symbol> names;
  for (const NodeId node : nodes) {
    names.insert(cluster.nodeName(node));
    dropNominations(cluster, node);
    cluster.apply(removed(cluster.node(node)));
  }
  for (const PodId id : cluster.pendingPods()) {
    if (api::isTiedToNode(cluster.pod(id)) && names.contains(controllers::daemonNodeOf(cluster.pod(id))))
      pods.push_back(id);
  }
  for (const PodId id : pods) {
    const std::shared_ptr<const api::Pod> pod = cluster.podPtr(id);
    server.deletePod(*pod);
    if (!api::isTiedToNode(*pod)) controllers::replacePod(server, *pod, concat("deleted with ", pod->spec.nodeName));
  }
}

void lose(apiserver::ApiServer& server, const std::vector<NodeId>& nodes) {
  Cluster& cluster = server.cluster();
  for (const NodeId node : nodes) {
    cluster.apply(edited(cluster.node(node), markUnreachable));
    dropNominations(cluster, node);
  }
  for (const PodId id : residentsOf(cluster, nodes)) {
    const std::shared_ptr<const api::Pod> pod = cluster.podPtr(id);
    if (!api::isTiedToNode(*pod) && !pod->terminating()) abandon(server, *pod);
  }
}

std::unique_ptr<actors::Actor> makeActor(const Cluster& /*cluster*/, const actors::Settings& /*settings*/) {
  return std::make_unique<Evacuation>();
}

}  // namespace ksched::evacuation
