#include "commands/diff_sides.h"

#include <unordered_map>
#include <unordered_set>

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

// `firstMessage` would repeat each change of `message`. Of `decisions`, `requeuedBy` has what matters.
doc::Tree withoutEchoes(doc::Tree outcome) {
  for (doc::Tree& pod : outcome.find("pods")->children()) {
    pod.erase("firstMessage");
    pod.erase("decisions");
  }
  return outcome;
}

}  // namespace

api::NamespacedName keyFrom(std::string_view text) {
  const std::size_t slash = text.find('/');
  return {Symbol(text.substr(0, slash)), Symbol(text.substr(slash + 1))};
}

doc::Tree statedPart(const outcome::Outcome& outcome, const doc::Tree& statedPods) {
  if (statedPods.empty() || diff::oneOfIn(statedPods) != nullptr) return render::toTree(outcome);
  std::unordered_set<api::NamespacedName> stated;
  for (const doc::Tree& pod : statedPods) stated.insert(keyFrom(pod.key()));
  outcome::Outcome slim{.podGroups = outcome.podGroups, .vreplica = outcome.vreplica};
  slim.pods.reserve(outcome.pods.size());
  for (const PodOutcome& pod : outcome.pods)
    slim.pods.push_back(stated.contains(pod.key) ? pod : PodOutcome{.key = pod.key});
  return render::toTree(slim);
}

Sides sidesOfWorlds(outcome::Outcome& before, outcome::Outcome& after) {
  std::unordered_map<api::NamespacedName, PodOutcome*> earlier;
  for (PodOutcome& pod : before.pods) earlier[pod.key] = &pod;
  for (PodOutcome& pod : after.pods) {
    if (const auto found = earlier.find(pod.key); found != earlier.end()) dropSharedNodes(*found->second, pod);
  }
  return {withoutEchoes(render::toTree(before)), withoutEchoes(render::toTree(after))};
}

}  // namespace ksched::commands
