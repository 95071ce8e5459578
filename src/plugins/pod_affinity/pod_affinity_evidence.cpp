#include <algorithm>

#include "api/well_known.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "cluster/ids.h"
#include "cluster/node_label_index.h"
#include "cluster/pod_order.h"
#include "cluster/pod_tallies.h"
#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/names.h"
#include "evidence/proposal.h"
#include "evidence/revisions.h"
#include "evidence/wording.h"
#include "framework/trial.h"
#include "plugins/pod_affinity/inter_pod_affinity.h"
#include "plugins/pod_affinity/own_term.h"
#include "plugins/pod_affinity/repulsion_evidence.h"
#include "plugins/vacating/vacating.h"

namespace ksched::plugins {
namespace {

// A term may select every pod, so its pods are in no order and only the few that are named get sorted.
std::vector<PodId> firstByKey(const Cluster& cluster, const std::vector<PodId>& pods, std::size_t limit) {
  std::vector<PodId> first(std::min(pods.size(), limit));
  std::partial_sort_copy(pods.begin(), pods.end(), first.begin(), first.end(), ByPodKey{cluster});
  return first;
}

// "shop/web-0, shop/web-1 and 3 more".
std::string podNames(const Cluster& cluster, const std::vector<PodId>& pods, std::size_t limit) {
  std::vector<std::string> names;
  for (const PodId pod : firstByKey(cluster, pods, limit)) names.push_back(holderName(cluster.pod(pod)));
  return firstOf(names, pods.size());
}

// One of the pod's required affinity terms.
class CompanionMissing final : public Cause {
 public:
  CompanionMissing(const Cycle& cycle, const PodQuery& wanted, std::size_t index)
      : Cause(Topic::PodAffinity),
        cycle_(cycle),
        wanted_(wanted),
        own_{.cycle = cycle, .anti = false, .index = index},
        key_(own_.term().topologyKey) {}

  std::string label(Obstacles obstacles) const override {
    const bool labelled = std::any_of(obstacles.begin(), obstacles.end(), [&](const Obstacle& obstacle) {
      return cycle_.cluster.node(obstacle.node).labels().contains(key_);
    });
    if (!labelled) return concat("no label ", key_, " for its pod affinity");
    return concat("pod affinity: no ", own_.selectorText(), " pod ", inDomain(key_));
  }
  std::string stops(const Stopped& stopped) const override {
    if (topology().labelledNodes().empty())
      return concat("no node has the label ", key_, " that its pod affinity requires");
    if (!companions().empty()) return concat(narrows({}), ", which rules out ", stopped.object());
    return concat("its pod affinity needs a pod with ", own_.selectorText(),
                  wanted_.terms.size() > 1 ? " that also matches its other terms" : "", ", and no node has one");
  }
  std::string narrows(std::span<const NodeId> left) const override {
    if (companions().empty()) return concat("its pod affinity leaves ", onlyNodes(cycle_.cluster, left));
    std::vector<NodeId> nodes;
    for (const PodId pod : companions()) nodes.push_back(cycle_.cluster.nodeOf(pod));
    return concat("its pod affinity ties it to ", domainNoun(key_), ' ',
                  someOf(labelValues(cycle_.cluster, nodes, key_)), ", where ",
                  podNames(cycle_.cluster, companions(), 1), companions().size() == 1 ? " runs" : " run");
  }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    if (const Symbol ns = otherNamespace(); !ns.empty()) {
      out.sentences.push_back(concat("Such a pod runs in namespace ", ns, ", where the term does not look."));
    }
  }

  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    if (const Symbol ns = otherNamespace(); !ns.empty() && !awaitsCompanion()) out.push_back(own_.lookingIn(ns));
    out.push_back(own_.softened());
  }

 private:
  const Topology& topology() const { return cycle_.cluster.index<NodeLabelIndex>().topology(key_); }

  const std::vector<PodId>& companions() const {
    if (!companions_) {
      companions_ = cycle_.cluster.index<PodTallies>().podsMatching(wanted_);
      std::erase_if(*companions_, [&](PodId pod) { return !topology().domainOf(cycle_.cluster.nodeOf(pod)); });
    }
    return *companions_;
  }

  // Then the term looks in the right place.
  bool awaitsCompanion() const {
    return std::ranges::any_of(cycle_.cluster.pendingPods(), [&](PodId pod) {
      return selects(cycle_.cluster, wanted_.terms[own_.index], cycle_.cluster.pod(pod));
    });
  }

  Symbol otherNamespace() const {
    if (!companions().empty()) return {};
    const PodQuery anywhere{{{.namespaceSelector = api::LabelSelector{}, .selector = own_.term().labelSelector}}};
    const std::vector<PodId> pods = cycle_.cluster.index<PodTallies>().podsMatching(anywhere);
    const bool seen = std::any_of(pods.begin(), pods.end(), [&](PodId pod) {
      return selects(cycle_.cluster, wanted_.terms[own_.index], cycle_.cluster.pod(pod));
    });
    return pods.empty() || seen ? Symbol() : cycle_.cluster.pod(firstByKey(cycle_.cluster, pods, 1)[0]).metadata.ns;
  }

  const Cycle& cycle_;
  const PodQuery& wanted_;
  OwnTerm own_;
  Symbol key_;
  mutable std::optional<std::vector<PodId>> companions_;
};

// One of the pod's required anti-affinity terms. `amount` is how many pods it finds around the node.
class AvoidedPodNear final : public Cause {
 public:
  AvoidedPodNear(const Cycle& cycle, const PodQuery& avoided, std::size_t index)
      : Cause(Topic::AntiAffinity),
        cycle_(cycle),
        avoided_(avoided),
        own_{.cycle = cycle, .anti = true, .index = index},
        key_(own_.term().topologyKey) {}

  std::string label(Obstacles obstacles) const override {
    std::vector<NodeId> nodes;
    for (const Obstacle& obstacle : obstacles) nodes.push_back(obstacle.node);
    return concat("anti-affinity: ", podNames(cycle_.cluster, around(nodes), 2), ' ', inDomain(key_));
  }
  std::string stops(const Stopped& stopped) const override {
    return concat("its anti-affinity forbids a ", domainNoun(key_), " with a pod of ", own_.selectorText(), ", and ",
                  stopped.nodes("already has one", "each already have one"),
                  key_ == api::kHostnameLabel ? "" : " " + inDomain(key_));
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat("its anti-affinity to ", own_.selectorText(), " leaves ", onlyNodes(cycle_.cluster, left));
  }
  void addBackground(Obstacles obstacles, Background& out) const override {
    if (const Revision revision = revisionOfAll(around({obstacles[0].node})); revision != Revision::Unrelated) {
      out.sentences.push_back(concat("The term also matches the replicas of ", revisionPhrase(revision),
                                     revision == Revision::Older ? ", which are still there." : "."));
    }
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    const std::vector<PodId> pods = around({obstacle.node});
    if (revisionOfAll(pods) != Revision::Unrelated) own_.proposeOwnRevisionOnly(out);
    proposeVacating(cycle_, pods, 0.5, out);
    if (key_ != api::kHostnameLabel) out.push_back(own_.byNode());
    out.push_back(own_.softened());
  }

  bool shapeNewNode(const Obstacle& /*obstacle*/, AddNodes& /*out*/) const override {
    return key_ == api::kHostnameLabel;
  }

 private:
  // The avoided pods in these nodes' domains.
  std::vector<PodId> around(const std::vector<NodeId>& nodes) const {
    const Cluster& cluster = cycle_.cluster;
    if (!pods_) pods_ = cluster.index<PodTallies>().podsMatching(avoided_);
    const Topology& topology = cluster.index<NodeLabelIndex>().topology(key_);
    IdSet<DomainId> domains;
    std::vector<PodId> found;
    for (const NodeId node : nodes) {
      domains.insert(topology.domainOf(node));
      for (const PodId pod : cluster.nominatedPods(node)) {
        if (holdsRoomAgainst(cycle_, pod) && selects(cluster, avoided_, cluster.pod(pod))) found.push_back(pod);
      }
    }
    std::copy_if(pods_->begin(), pods_->end(), std::back_inserter(found),
                 [&](PodId pod) { return domains.contains(topology.domainOf(cluster.nodeOf(pod))); });
    return found;
  }

  // Unrelated unless each of them is of another revision.
  Revision revisionOfAll(const std::vector<PodId>& pods) const {
    Revision common = Revision::Unrelated;
    for (const PodId pod : pods) {
      const Revision its = revisionOf(cycle_.cluster, cycle_.cluster.pod(pod), cycle_.pod);
      if (its == Revision::Unrelated) return its;
      common = common == Revision::Unrelated || common == its ? its : Revision::Unordered;
    }
    return common;
  }

  const Cycle& cycle_;
  const PodQuery& avoided_;
  OwnTerm own_;
  Symbol key_;
  mutable std::optional<std::vector<PodId>> pods_;
};

}  // namespace

void PodAffinityFilter::explain(NodeId node, const Occupancy& /*occupancy*/, Evidence& out) const {
  for (std::size_t i = 0; i < near_.size(); ++i) {
    if (!meetsTerm(near_[i], node)) out.add<CompanionMissing>({.item = i}, {}, cycle_, wanted_, i);
  }
  std::vector<Symbol> keysAvoided;
  for (std::size_t i = 0; i < avoided_.size(); ++i) {
    const std::int32_t pods = avoided_[i].counts.around(node);
    if (pods <= 0) continue;
    out.add<AvoidedPodNear>({.item = i}, {.shortfall = 1 - 0.5 / pods, .amount = pods, .evictable = true}, cycle_,
                            avoided_[i].pods, i);
    keysAvoided.push_back(avoided_[i].counts.topology().key());
  }
  // Replicas that avoid each other are one obstacle, not one each way.
  for (const DomainCounts& counts : repelling_) {
    const Symbol key = counts.topology().key();
    if (counts.around(node) > 0 && !contains(keysAvoided, key)) {
      reportRepelled(cycle_, key, out);
    }
  }
}

}  // namespace ksched::plugins
