#include "scheduler/loop/entries.h"

#include <algorithm>
#include <utility>

namespace ksched::scheduler {

std::optional<outcome::PodOutcome> skippedEntry(const Scheduler& scheduler, const api::Pod& pod) {
  if (!pod.terminating() && scheduler.profileFor(pod) != nullptr) return std::nullopt;
  return outcome::PodOutcome{.key = pod.key(), .result = outcome::Result::Skipped};
}

outcome::PodOutcome gatedEntry(const api::Pod& pod, const Profile& profile, const Status& refusal) {
  return {.key = pod.key(),
          .result = outcome::Result::Gated,
          .partial = profile.partial,
          .diagnosis = {.unschedulablePlugins = {refusal.plugin}, .preEnqueueMsg = refusal.message()}};
}

// Entries are large, so each is moved once.
void sortByKey(std::vector<outcome::PodOutcome>& pods) {
  std::vector<outcome::PodOutcome*> order;
  order.reserve(pods.size());
  for (outcome::PodOutcome& pod : pods) order.push_back(&pod);
  const auto byKey = [](const auto* a, const auto* b) { return api::ByKey()(a->key, b->key); };
  if (std::is_sorted(order.begin(), order.end(), byKey)) return;
  std::sort(order.begin(), order.end(), byKey);

  std::vector<outcome::PodOutcome> sorted;
  sorted.reserve(pods.size());
  for (outcome::PodOutcome* pod : order) sorted.push_back(std::move(*pod));
  pods = std::move(sorted);
}

void WarningSet::add(const Warnings& warnings) {
  for (const Warning& warning : warnings) {
    if (messages_.insert(warning.message).second) list_.push_back(warning);
  }
}

}  // namespace ksched::scheduler
