#include "commands/comparison/diff_sides.h"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "api/object.h"
#include "base/symbol.h"
#include "commands/steps/keys.h"
#include "doc/tree.h"
#include "outcome/by_node.h"
#include "outcome/pod_outcome.h"
#include "outcome/status.h"
#include "render/write_outcome.h"

namespace ksched::commands {
namespace {

using outcome::PodOutcome;

// `own`, less the nodes that have the same value in `other` and are not among the `exceptions`.
template <class Value>
outcome::ByNode<Value> unshared(const outcome::ByNode<Value>& own, const outcome::ByNode<Value>& other,
                                const outcome::ByNode<Status>& exceptions = {}) {
  return own.where(
      [inOther = other.finder(), inExceptions = exceptions.finder()](Symbol node, const Value& value) mutable {
        const Value* twin = inOther(node);
        return twin == nullptr || *twin != value || inExceptions(node) != nullptr;
      });
}

template <class Value>
void dropShared(outcome::ByNode<Value>& left, outcome::ByNode<Value>& right,
                const outcome::ByNode<Status>& exceptions = {}) {
  std::tie(left, right) = std::pair(unshared(left, right, exceptions), unshared(right, left, exceptions));
}

void dropSharedNodes(PodOutcome& before, PodOutcome& after) {
  dropShared(before.diagnosis.nodeToStatus, after.diagnosis.nodeToStatus);
  dropShared(before.scores, after.scores);
  // Where the first rejection has changed, the others tell whether the old plugin still rejects.
  dropShared(before.rejections, after.rejections, after.diagnosis.nodeToStatus);
  if (before.feasibleNodes == after.feasibleNodes) before.feasibleNodes = after.feasibleNodes = std::vector<Symbol>();
  if (before.node == after.node && before.bestNodes == after.bestNodes)
    before.bestNodes = after.bestNodes = std::vector<Symbol>();
}

auto diagnosisOf(const PodOutcome& pod) {
  const outcome::Diagnosis& why = pod.diagnosis;
  return std::tuple(pod.result, pod.message, why.unschedulablePlugins, why.preEnqueueMsg, why.preFilterMsg,
                    why.postFilterMsg, why.nodeToStatus, pod.rejections);
}

// The first pod with each pair of diagnoses.
class Models {
 public:
  // The key of an earlier pod that is diagnosed alike. With none, this pod becomes a model.
  std::optional<api::NamespacedName> find(const PodOutcome& before, const PodOutcome& after) {
    Diagnoses diagnoses{diagnosisOf(before), diagnosisOf(after)};
    std::vector<Model>& models = byMessage_[after.message];
    const auto found = std::ranges::find(models.rbegin(), models.rend(), diagnoses, &Model::diagnoses);
    if (found != models.rend()) return found->key;
    models.push_back({std::move(diagnoses), after.key});
    return std::nullopt;
  }

 private:
  using Diagnoses = std::array<decltype(diagnosisOf(PodOutcome())), 2>;
  struct Model {
    Diagnoses diagnoses;
    api::NamespacedName key;
  };
  std::unordered_map<std::string, std::vector<Model>> byMessage_;
};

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
  Models models;
  for (PodOutcome& pod : after.pods) {
    const auto found = earlier.find(pod.key);
    if (found == earlier.end()) continue;
    PodOutcome& old = *found->second;
    const std::optional<api::NamespacedName> model = twins != nullptr ? models.find(old, pod) : std::nullopt;
    if (!model) {
      dropSharedNodes(old, pod);
      continue;
    }
    twins->emplace(toString(pod.key), toString(*model));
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
  if (!twins.empty()) std::ranges::sort(outcome.find("pods")->children(), {}, &doc::Tree::key);
  return outcome;
}

}  // namespace ksched::commands
