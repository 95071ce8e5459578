#include "actors/autoscalers/autoscalers.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "actors/autoscalers/new_nodes_section.h"
#include "actors/cluster_autoscaler/cluster_autoscaler.h"
#include "actors/karpenter/karpenter.h"
#include "api/gang_membership.h"
#include "api/karpenter.h"
#include "api/object.h"
#include "base/lists.h"
#include "base/maps.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/owner.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "outcome/scale_up.h"

namespace ksched::autoscalers {

namespace {

template <class T>
void appendAll(std::vector<T>& list, std::vector<T> more) {
  std::ranges::move(more, std::back_inserter(list));
}

class Autoscalers final : public actors::Actor {
 public:
  void step(actors::Turn& turn) override {
    // Enough for pools that grow a node at a time, and an end where new nodes never take their pods.
    constexpr int kMostRounds = 500;
    if (!turn.settings.autoscale || turn.settings.each || rounds_ == kMostRounds) return;
    last_ = ask(turn);
    if (last_.joining.empty()) return;
    if (++rounds_ == kMostRounds)
      turn.server.warn({"Unsettled", "the autoscalers keep adding nodes, so this answer is partial"});
    std::unordered_map<std::string, std::string> renamed;
    for (scale_up::NewNode& node : last_.newNodes) {
      const std::string name = concat(node.pool, '-', ++numbers_[node.pool]);
      renamed[std::exchange(node.name, name)] = name;
    }
    for (auto& [pod, answer] : last_.pods) {
      answer.newNode = entryOrEmpty(renamed, answer.newNode);
      if (answer.bringsNode() && turn.cluster.pod(pod).pending()) helped_[turn.cluster.pod(pod).key()] = answer;
    }
    appendAll(section_->nodes, std::move(last_.newNodes));
    turn.cluster.applyAll(last_.joining);
  }

  void finish(actors::Turn& turn, outcome::Outcome& outcome) override {
    section_->haveJoined = turn.settings.autoscale && !turn.settings.each;
    if (!section_->haveJoined) {
      last_ = ask(turn);
      section_->nodes = std::move(last_.newNodes);
      section_->options = std::move(last_.options);
    }
    for (auto& [pod, answer] : last_.pods) helped_[turn.cluster.pod(pod).key()] = std::move(answer);
    for (auto& [key, answer] : helped_) {
      outcome::PodOutcome* entry = turn.record.find(key);
      if (entry == nullptr ||
          (entry->result != outcome::Result::Unschedulable && entry->result != outcome::Result::Scheduled))
        continue;
      entry->partial = entry->partial || (section_->haveJoined && answer.partial);
      entry->scaleUp = std::make_shared<outcome::ScaleUp>(std::move(answer));
    }
    if (!helped_.empty()) outcome.sections.push_back(section_);
  }

 private:
  static scale_up::Plan ask(actors::Turn& turn) {
    scale_up::Question question{.wantsNodes = turn.settings.autoscale && !turn.settings.each};
    for (const api::NamespacedName key : turn.record.withResult(outcome::Result::Unschedulable)) {
      if (const PodId pod = turn.cluster.podId(key); pod && turn.cluster.pod(pod).pending())
        question.pods.push_back(pod);
    }
    if (question.pods.empty()) return {};
    scale_up::Plan plan = forecast(turn.cluster, question);
    for (const Warning& warning : plan.warnings) turn.server.warn(warning);
    return plan;
  }

  std::shared_ptr<NewNodes> section_ = std::make_shared<NewNodes>();
  scale_up::Plan last_;
  std::unordered_map<api::NamespacedName, outcome::ScaleUp> helped_;
  std::map<Symbol, std::int64_t, ByText> numbers_;
  int rounds_ = 0;
};

}  // namespace

bool runIn(const Cluster& cluster) { return karpenter::runsIn(cluster) || cluster_autoscaler::runsIn(cluster); }

scale_up::Plan forecast(Cluster& cluster, const scale_up::Question& question) {
  if (!karpenter::runsIn(cluster)) return cluster_autoscaler::plan(cluster, question);
  scale_up::Plan plan = karpenter::plan(cluster, question);
  if (!cluster_autoscaler::runsIn(cluster)) return plan;
  // They race for each pod. Karpenter is taken to win, as it is the quicker.
  scale_up::Question rest = question;
  std::erase_if(rest.pods, [&](PodId pod) { return plan.pods.at(pod).bringsNode(); });
  if (!contains(rest.pods, rest.advised)) rest.advised = {};
  scale_up::Plan other = cluster_autoscaler::plan(cluster, rest);
  if (rest.advised && other.pods.at(rest.advised).result < plan.pods.at(rest.advised).result)
    std::swap(plan.advice, other.advice);
  appendAll(plan.advice.proposals, std::move(other.advice.proposals));
  for (auto& [pod, answer] : other.pods) {
    if (answer.result < plan.pods.at(pod).result) plan.pods[pod] = std::move(answer);
  }
  appendAll(plan.newNodes, std::move(other.newNodes));
  appendAll(plan.warnings, std::move(other.warnings));
  appendAll(plan.joining, std::move(other.joining));
  plan.options = std::move(other.options);
  return plan;
}

scale_up::Plan forecastFor(Cluster& cluster, PodId pod) {
  scale_up::Question question{.pods = {pod}, .advised = pod};
  for (const PodId other : podsOf(cluster, ownerOf(cluster, cluster.pod(pod)))) {
    if (other != pod && cluster.pod(other).pending() && api::interchangeable(cluster.pod(other), cluster.pod(pod)))
      question.pods.push_back(other);
  }
  return forecast(cluster, question);
}

NodeSet nodesOwned(const Cluster& cluster) {
  NodeSet nodes = cluster_autoscaler::runsIn(cluster) ? cluster_autoscaler::nodesOf(cluster) : NodeSet();
  for (const NodeId node : cluster.nodeOrder()) {
    if (cluster.node(node).labels().contains(api::kNodePoolLabel)) nodes.insert(node);
  }
  return nodes;
}

std::unique_ptr<actors::Actor> makeActor(const Cluster& cluster, const actors::Settings& settings) {
  // A run of some pods reports only what happens to them.
  const bool isWanted = settings.scheduler != nullptr && (settings.autoscale || !settings.only);
  return isWanted && runIn(cluster) ? std::make_unique<Autoscalers>() : nullptr;
}

}  // namespace ksched::autoscalers
