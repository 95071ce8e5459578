#include "analysis/general_proposals.h"

#include <algorithm>

#include "api/priority_class.h"

namespace ksched::analysis {

void proposeSchedulerNames(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod, Proposals& out) {
  if (cluster.pod(pod).terminating()) return;
  for (const Profile& profile : scheduler.profiles) {
    const Symbol name = profile.schedulerName;
    out.push_back({.action = "scheduler",
                   .summary = concat("Set schedulerName: ", name),
                   .edits = {edited(cluster.pod(pod), [name](api::Pod& copy) { copy.spec.schedulerName = name; })},
                   .patch = {{{"/spec/schedulerName", goQuoted(name.text())}}},
                   .patched = pod,
                   .caution = concat("It loses whatever ", cluster.pod(pod).schedulerName(), " would do for it.")});
  }
}

void proposePriorities(const Cluster& cluster, PodId pod, Proposals& out) {
  constexpr std::size_t kClassesTried = 4;
  std::vector<const api::PriorityClass*> classes = cluster.all<api::PriorityClass>();
  std::erase_if(classes, [&](const api::PriorityClass* candidate) {
    return candidate->value <= cluster.pod(pod).priority() || candidate->metadata.name.text().starts_with("system-") ||
           candidate->preemptionPolicy == api::PreemptionPolicy::Never;
  });
  std::stable_sort(classes.begin(), classes.end(), [](const auto* a, const auto* b) { return a->value < b->value; });
  for (std::size_t i = 0; i < std::min(classes.size(), kClassesTried); ++i) {
    const api::PriorityClass& higher = *classes[i];
    const auto raise = [&](api::Pod& copy) {
      copy.spec.priorityClassName = higher.metadata.name;
      copy.spec.priority = higher.value;
      copy.spec.preemptionPolicy = api::PreemptionPolicy::PreemptLowerPriority;
    };
    out.push_back({.action = "priority",
                   .summary = concat("Raise the priority to ", higher.value, " with class ", higher.metadata.name),
                   .risk = Risk::Serious,
                   .size = 0.6 + 0.1 * static_cast<double>(i),
                   .edits = {edited(cluster.pod(pod), raise)},
                   .patch = {{{"/spec/priorityClassName", goQuoted(higher.metadata.name.text())}}},
                   .patched = pod,
                   .preempts = true});
  }
}

void proposeNodeLike(const Cluster&, NodeId, Proposals&, std::int32_t) {}

}  // namespace ksched::analysis
