#include "commands/comparison/diff_sides.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "commands/steps/keys.h"
#include "render/write_outcome.h"

namespace ksched::commands {
namespace {

using outcome::PodOutcome;

// Both lists are in the order of their nodes.
template <class Entry, class Same>
void dropShared(std::vector<Entry>& left, std::vector<Entry>& right, Symbol Entry::* node, Same same) {
  std::vector<Entry> ownLeft;
  std::vector<Entry> ownRight;
  auto other = right.begin();
  for (Entry& entry : left) {
    while (other != right.end() && (*other).*node != entry.*node && ByText()((*other).*node, entry.*node)) {
      ownRight.push_back(std::move(*other++));
    }
    if (other != right.end() && (*other).*node == entry.*node && same(entry, *other)) {
      ++other;
    } else {
      ownLeft.push_back(std::move(entry));
    }
  }
  std::move(other, right.end(), std::back_inserter(ownRight));
  left = std::move(ownLeft);
  right = std::move(ownRight);
}

void dropSharedNodes(PodOutcome& before, PodOutcome& after) {
  using NodeStatus = std::pair<Symbol, Status>;
  using NodePlugins = std::pair<Symbol, std::vector<Symbol>>;
  dropShared(before.diagnosis.nodeToStatus, after.diagnosis.nodeToStatus, &NodeStatus::first, std::equal_to());
  dropShared(before.scores, after.scores, &outcome::NodeScore::node,
             [](const auto& a, const auto& b) { return a.total == b.total && a.plugins == b.plugins; });
  // Where the first rejection has changed, the others tell whether the old plugin still rejects.
  std::unordered_set<Symbol> changed;
  for (const NodeStatus& status : after.diagnosis.nodeToStatus) changed.insert(status.first);
  dropShared(before.rejections, after.rejections, &NodePlugins::first,
             [&](const NodePlugins& a, const NodePlugins& b) { return a == b && !changed.contains(a.first); });
  if (before.feasibleNodes != after.feasibleNodes) return;
  before.feasibleNodes.clear();
  after.feasibleNodes.clear();
}

auto diagnosisOf(const PodOutcome& pod) {
  const outcome::Diagnosis& why = pod.diagnosis;
  return std::tie(pod.result, pod.message, why.unschedulablePlugins, why.preEnqueueMsg, why.preFilterMsg,
                  why.postFilterMsg, why.nodeToStatus, pod.rejections);
}

// `firstMessage` would repeat each change of `message`. Of `decisions`, `requeuedBy` has what matters.
doc::Tree withoutEchoes(doc::Tree outcome, const Twins* twins) {
  if (twins != nullptr) {
    std::erase_if(outcome.find("pods")->children(), [&](const doc::Tree& pod) { return twins->contains(pod.key()); });
  }
  for (doc::Tree& pod : outcome.find("pods")->children()) {
    pod.erase("firstMessage");
    pod.erase("decisions");
  }
  return outcome;
}

}  // namespace

doc::Tree statedPart(const outcome::Outcome& outcome, const doc::Tree& statedPods) {
  if (statedPods.empty() || diff::oneOfIn(statedPods) != nullptr) return render::toTree(outcome);
  std::unordered_set<api::NamespacedName> stated;
  for (const doc::Tree& pod : statedPods) stated.insert(keyFrom(pod.key()));
  outcome::Outcome slim{.podGroups = outcome.podGroups, .sections = outcome.sections};
  slim.pods.reserve(outcome.pods.size());
  for (const PodOutcome& pod : outcome.pods)
    slim.pods.push_back(stated.contains(pod.key) ? pod : PodOutcome{.key = pod.key});
  return render::toTree(slim);
}

Sides sidesOfWorlds(outcome::Outcome& before, outcome::Outcome& after, Twins* twins) {
  std::unordered_map<api::NamespacedName, PodOutcome*> earlier;
  for (PodOutcome& pod : before.pods) earlier[pod.key] = &pod;
  // Keys are in order, so the pods of a workload follow each other.
  const PodOutcome* model = nullptr;
  for (PodOutcome& pod : after.pods) {
    const auto found = earlier.find(pod.key);
    if (found == earlier.end()) continue;
    PodOutcome& old = *found->second;
    dropSharedNodes(old, pod);
    if (twins == nullptr) continue;
    if (model == nullptr || diagnosisOf(pod) != diagnosisOf(*model) ||
        diagnosisOf(old) != diagnosisOf(*earlier[model->key])) {
      model = &pod;
      continue;
    }
    twins->emplace(toString(pod.key), toString(model->key));
    for (PodOutcome* twin : {&old, &pod}) {
      *twin = {.key = twin->key, .result = twin->result, .partial = twin->partial, .message = twin->message};
    }
  }
  return {withoutEchoes(render::toTree(before), twins), withoutEchoes(render::toTree(after), twins)};
}

void addTwins(diff::Comparison& pods, const Twins& twins) {
  if (twins.empty()) return;
  std::unordered_map<std::string_view, std::size_t> placeOf;
  for (std::size_t i = 0; i < pods.size(); ++i) placeOf[pods[i].key] = i;
  for (const auto& [key, model] : twins) {
    pods.push_back(pods[placeOf.at(model)]);
    pods.back().key = key;
  }
  std::sort(pods.begin(), pods.end(), [](const diff::Entry& a, const diff::Entry& b) { return a.key < b.key; });
}

doc::Tree withTwins(doc::Tree outcome, const Twins& twins) {
  for (const auto& [key, model] : twins) outcome.find("pods")->add(key, outcome["pods"][model]);
  return outcome;
}

}  // namespace ksched::commands
