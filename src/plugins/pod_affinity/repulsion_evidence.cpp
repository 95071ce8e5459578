#include "plugins/pod_affinity/repulsion_evidence.h"

#include "api/well_known.h"
#include "api/workloads.h"
#include "base/text.h"
#include "cluster/carried_terms.h"
#include "cluster/node_label_index.h"
#include "evidence/change.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "plugins/pod_affinity/inter_pod_affinity.h"
#include "plugins/vacating/vacating.h"

namespace ksched::plugins {
namespace {

template <class Controller>
bool staysWith(const Cluster& cluster, const api::Pod& pod, const api::Labels& labels) {
  const auto* controller = cluster.controllerOf<Controller>(pod);
  return controller != nullptr && api::matches(controller->spec.selector, labels);
}

// A workload's selector cannot be changed, so its pods must keep the labels in it.
bool canDoWith(const Cluster& cluster, const api::Pod& pod, const api::Labels& labels) {
  return pod.metadata.controller() == nullptr || staysWith<api::ReplicaSet>(cluster, pod, labels) ||
         staysWith<api::StatefulSet>(cluster, pod, labels) || staysWith<api::DaemonSet>(cluster, pod, labels);
}

// Other pods' required anti-affinity terms with one topology key.
class Repelled final : public Cause {
 public:
  Repelled(const Cycle& cycle, Symbol key) : Cause(Topic::AntiAffinity), cycle_(cycle), key_(key) {}

  std::string label(Obstacles obstacles) const override {
    const Repellers first = repellersOf(obstacles[0].node);
    return concat("anti-affinity of ", obstacles.size() == 1 ? "" : "pods like ",
                  holderName(cycle_.cluster.pod(first.pods.at(0))), " repels ", first.selectorText());
  }
  std::string stops(const Stopped& stopped) const override {
    const Repellers first = repellersOf(stopped.obstacles[0].node);
    return concat("it is repelled by other pods' anti-affinity to ", first.selectorText(), ", and ",
                  stopped.nodes("has", "each have"), " such a pod ", inDomain(key_), " (",
                  stopped.obstacles.size() == 1 ? "" : "like ", holderName(cycle_.cluster.pod(first.pods.at(0))), ')');
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return "other pods' anti-affinity leaves " + onlyNodes(cycle_.cluster, left);
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    const Repellers repellers = repellersOf(obstacle.node);
    proposeVacating(cycle_, repellers.pods, 0.5, out);
    if (repellers.selector == nullptr) return;
    const api::Labels& theirs = cycle_.cluster.pod(repellers.pods[0]).labels();
    for (const auto& [key, value] : cycle_.pod.labels()) {
      api::Labels left = cycle_.pod.labels();
      left.erase(key);
      // A label that the repeller has too marks the two as replicas, which are meant to avoid each other.
      if (theirs.get(key) == value) continue;
      if (repellers.selector->matches(left) || !canDoWith(cycle_.cluster, cycle_.pod, left)) continue;
      out.push_back({Action::LoosenAffinity,
                     concat("Remove the label ", key, '=', value),
                     {editing(cycle_.cluster, cycle_.podId, {Op::remove(Path("metadata/labels") / key)})},
                     0.3,
                     "Services and policies that select the label lose the pod."});
    }
  }

  bool shapeNewNode(const Obstacle& /*obstacle*/, AddNodes& /*out*/) const override {
    return key_ == api::kHostnameLabel;
  }

 private:
  struct Repellers {
    std::vector<PodId> pods;
    const api::LabelSelector* selector = nullptr;  // of the first

    std::string selectorText() const {
      return selector == nullptr || selector->empty() ? "every pod" : toString(*selector);
    }
  };

  const api::LabelSelector* repellingSelector(const api::Pod& other) const {
    for (const api::PodAffinityTerm& term : other.spec.affinity->podAntiAffinity.required) {
      if (term.topologyKey == key_ && repels(cycle_, other, term)) return &*term.labelSelector;
    }
    return nullptr;
  }

  // A few of them: a zone may have thousands, and a fix moves only so many.
  Repellers repellersOf(NodeId node) const {
    constexpr std::size_t kMostNodesSearched = 8;
    const Cluster& cluster = cycle_.cluster;
    const Topology& topology = cluster.index<NodeLabelIndex>().topology(key_);
    NodeSet hosts;
    for (const CarriedTerms::Term* term : cluster.index<CarriedTerms>().selecting(cycle_.pod)) {
      if (term->role != CarriedTerms::Role::RequiredAntiAffinity || term->topologyKey != key_) continue;
      for (const NodeCounts::Entry& carrier : term->carriers) {
        if (topology.domainOf(carrier.node) == topology.domainOf(node)) hosts.insert(carrier.node);
      }
    }
    Repellers found;
    const auto search = [&](NodeId host) {
      for (const PodId pod : holdersOn(cycle_, host)) {
        const bool counts = host == node || cluster.pod(pod).hasNode();
        if (counts && repellingSelector(cluster.pod(pod)) != nullptr) found.pods.push_back(pod);
      }
    };
    search(node);
    std::size_t searched = 0;
    hosts.forEach([&](NodeId host) {
      if (host != node && ++searched <= kMostNodesSearched) search(host);
    });
    if (!found.pods.empty()) found.selector = repellingSelector(cluster.pod(found.pods[0]));
    return found;
  }

  const Cycle& cycle_;
  Symbol key_;
};

}  // namespace

void reportRepelled(const Cycle& cycle, Symbol topologyKey, Evidence& out) {
  out.add<Repelled>({topologyKey}, {.shortfall = 0.7, .evictable = true}, cycle, topologyKey);
}

}  // namespace ksched::plugins
