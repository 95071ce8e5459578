#include "world/rollout.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/lists.h"

namespace ksched::world {
namespace {

// The latest entry of each pod, over several runs of the scheduler.
class MergedOutcome {
 public:
  void add(outcome::Outcome run) {
    for (outcome::PodOutcome& pod : run.pods) {
      outcome::PodOutcome& entry = pods_[pod.key];
      if (!entry.firstMessage.empty()) pod.firstMessage = entry.firstMessage;
      entry = std::move(pod);
    }
    for (Warning& warning : run.warnings) addOnce(merged_.warnings, std::move(warning));
    if (!run.podGroups.empty()) merged_.podGroups = std::move(run.podGroups);
  }

  void forget(api::NamespacedName pod) { pods_.erase(pod); }

  outcome::Outcome take() {
    for (auto& [key, pod] : pods_) merged_.pods.push_back(std::move(pod));
    return std::move(merged_);
  }

 private:
  outcome::Outcome merged_;
  std::map<api::NamespacedName, outcome::PodOutcome, api::ByKey> pods_;
};

}  // namespace

apiserver::Lookup lookupIn(const Cluster& cluster) {
  return [&cluster](const api::Kind& kind, api::NamespacedName key) { return cluster.get(kind, key); };
}

void applyWrites(Cluster& cluster, const std::vector<apiserver::Write>& writes) {
  for (const apiserver::Write& write : writes) {
    cluster.apply(write.object ? Edit(Put{write.object}) : Edit(Remove{write.kind, write.key}));
  }
}

outcome::Outcome rollOut(const scheduler::Scheduler& scheduler, Cluster& cluster, Admission& admission,
                         outcome::Detail detail) {
  outcome::Outcome first = scheduler::scheduleAll(scheduler, cluster, detail);
  std::vector<apiserver::Write> writes = admission.step(lookupIn(cluster));
  if (writes.empty()) return first;

  MergedOutcome merged;
  merged.add(std::move(first));
  for (bool settled = false; !writes.empty() || !settled; writes = admission.step(lookupIn(cluster))) {
    applyWrites(cluster, writes);
    // The other pending pods are tried again when room is freed, and at the end.
    settled = writes.empty();
    std::vector<PodId> created;
    for (const apiserver::Write& write : writes) {
      if (write.kind != &api::Pod::kKind) continue;
      if (!write.object) {
        merged.forget(write.key);
        settled = true;
      } else if (const PodId id = cluster.podId(write.key); id && cluster.pod(id).pending()) {
        created.push_back(id);
      }
    }
    merged.add(settled ? scheduler::scheduleAll(scheduler, cluster, detail)
                       : scheduler::scheduleSome(scheduler, cluster, created, detail));
  }
  return merged.take();
}

void addRefusedPods(const controllers::Refusals& refusals, outcome::Outcome& outcome) {
  const auto tried = std::ssize(outcome.pods);
  for (const auto& [key, refusal] : refusals) {
    outcome.pods.push_back({.key = key, .result = outcome::Result::Refused, .message = refusal.message});
  }
  std::inplace_merge(outcome.pods.begin(), outcome.pods.begin() + tried, outcome.pods.end(),
                     [](const auto& a, const auto& b) { return api::ByKey()(a.key, b.key); });
}

}  // namespace ksched::world
