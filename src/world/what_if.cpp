#include "world/what_if.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "actors/controllers/clone_node.h"
#include "actors/controllers/daemon_pods.h"
#include "api/disruption_budget.h"
#include "api/workloads.h"
#include "base/phrases.h"

namespace ksched::world {
namespace {

constexpr std::int64_t kMostNewNodes = 5'000;

// Takes the pods off the nodes that go, as `kubectl drain --force` or the loss of a machine does.
class Evacuation {
 public:
  Evacuation(const std::vector<api::ObjectPtr>& objects, apiserver::ApiServer& server)
      : objects_(objects), server_(server) {
    for (const api::ObjectPtr& object : objects) {
      const auto* budget = api::as<api::PodDisruptionBudget>(object);
      if (budget != nullptr && budget->stored && budget->status.disruptionsAllowed == 0) {
        spentBudgets_[budget->metadata.ns].push_back(budget);
      }
    }
  }

  void drain(api::Node node) {
    drained_.insert(node.metadata.name);
    if (node.spec.unschedulable) return;
    node.spec.unschedulable = true;
    node.spec.taints.edit().push_back(api::cordonTaint());
    server_.store.putCopy(std::move(node));
  }

  void remove(const api::Node& node) {
    removed_.insert(node.metadata.name);
    server_.store.remove(node);
  }

  void movePods() {
    for (const api::ObjectPtr& object : objects_) {
      if (const auto* pod = api::as<api::Pod>(object); pod != nullptr && !pod->ended()) movePod(*pod);
    }
    if (lost_.empty()) return;
    server_.warn(
        {"PodsLost", concat("no controller would make ", counted(lost_.size(), "pod"), " again: ", someOf(lost_))});
  }

 private:
  void movePod(const api::Pod& pod) {
    if (api::isTiedToNode(pod)) {
      if (removed_.contains(controllers::daemonNodeOf(pod))) server_.deletePod(pod);
      return;
    }
    const auto goes = [&](Symbol node) { return removed_.contains(node) || drained_.contains(node); };
    if (!pod.hasNode() && goes(pod.status.nominatedNodeName)) {
      api::Pod free = pod;
      free.status.nominatedNodeName = {};
      server_.store.putCopy(std::move(free));
    }
    if (!goes(pod.spec.nodeName)) return;
    // Only a StatefulSet waits for a terminating pod to go before it makes the next.
    if (pod.metadata.controller() != nullptr &&
        (!pod.terminating() || pod.metadata.controllerKind() == api::StatefulSet::kKind.name)) {
      server_.recreatePod(pod);
    } else {
      server_.deletePod(pod);
      if (!pod.terminating()) lost_.push_back(toString(pod.key()));
    }
    if (!removed_.contains(pod.spec.nodeName) && !pod.terminating()) checkBudgets(pod);
  }

  void checkBudgets(const api::Pod& pod) {
    for (const api::PodDisruptionBudget* budget : spentBudgets_[pod.metadata.ns]) {
      if (!api::matches(budget->spec.selector, pod.labels())) continue;
      server_.warn(
          {"DrainBlocked", concat(describe(*budget), " allows no disruption now, so a real drain would wait for it")});
    }
  }

  const std::vector<api::ObjectPtr>& objects_;
  apiserver::ApiServer& server_;
  std::unordered_map<Symbol, std::vector<const api::PodDisruptionBudget*>> spentBudgets_;
  std::unordered_set<Symbol> drained_;
  std::unordered_set<Symbol> removed_;
  std::vector<std::string> lost_;
};

}  // namespace

std::vector<const api::Node*> chosenNodes(const std::vector<api::ObjectPtr>& objects, const NodeChoice& choice,
                                          std::string_view flag) {
  std::vector<const api::Node*> chosen;
  std::vector<std::string> names;
  for (const api::ObjectPtr& object : objects) {
    const auto* node = api::as<api::Node>(object);
    if (node == nullptr) continue;
    names.push_back(node->metadata.name.str());
    if (choice.selector ? choice.selector->matches(node->labels()) : names.back() == choice.text)
      chosen.push_back(node);
  }
  if (chosen.empty()) {
    if (choice.selector) throw InputError(concat(flag, ": no node matches ", goQuoted(choice.text)));
    throw InputError(
        concat(flag, ": there is no node ", goQuoted(choice.text), didYouMean(nearSpellings(choice.text, names))));
  }
  std::sort(chosen.begin(), chosen.end(),
            [](const api::Node* a, const api::Node* b) { return ByText()(a->metadata.name, b->metadata.name); });
  return chosen;
}

void applyWhatIf(const WhatIf& whatIf, const std::vector<api::ObjectPtr>& objects, apiserver::ApiServer& server) {
  std::int64_t room = kMostNewNodes;
  for (const WhatIf::Addition& addition : whatIf.add) {
    if (addition.count > room)
      throw InputError(concat("--add-nodes: at most ", counted(kMostNewNodes, "node"), " can be added"));
    room -= addition.count;
    const Symbol like = chosenNodes(objects, addition.like, "--add-nodes").front()->metadata.name;
    for (const api::ObjectPtr& made : controllers::cloneNode(server.store.appliedTo(objects), like, addition.count))
      server.store.put(made);
  }
  Evacuation evacuation(objects, server);
  for (const NodeChoice& choice : whatIf.drain) {
    for (const api::Node* node : chosenNodes(objects, choice, "--drain-nodes")) evacuation.drain(*node);
  }
  for (const NodeChoice& choice : whatIf.remove) {
    for (const api::Node* node : chosenNodes(objects, choice, "--remove-nodes")) evacuation.remove(*node);
  }
  if (whatIf.displaces()) evacuation.movePods();
}

}  // namespace ksched::world
