#include "plugins/gangs/podgroup_status.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ksched::plugins {
namespace {

// The pods that a controller sees for one PodGroup.
struct MemberCounts {
  std::int32_t pods = 0;
  std::int32_t running = 0;
  std::int32_t succeeded = 0;
  std::int32_t failed = 0;
  const api::Pod* first = nullptr;  // by key; the real controllers take any

  void add(const Cluster& cluster, const std::set<PodId>& ids) {
    for (const PodId id : ids) {
      const api::Pod& pod = cluster.pod(id);
      ++pods;
      running += pod.status.phase == api::PodPhase::Running ? 1 : 0;
      succeeded += pod.status.phase == api::PodPhase::Succeeded ? 1 : 0;
      failed += pod.status.phase == api::PodPhase::Failed ? 1 : 0;
      if (first == nullptr || api::ByKey()(pod.key(), first->key())) first = &pod;
    }
  }
  void storeCounts(api::PodGroupStatus& status) const {
    status.running = running;
    status.succeeded = succeeded;
    status.failed = failed;
  }
  void storeOwners(api::PodGroupStatus& status) const {
    if (first == nullptr || first->metadata.ownerReferences.empty()) return;
    std::vector<std::string> owners;
    for (const api::OwnerReference& owner : first->metadata.ownerReferences) {
      owners.push_back(concat(first->metadata.ns, '/', owner.name));
    }
    std::sort(owners.begin(), owners.end());
    status.occupiedBy = Symbol(join(owners, ","));
  }
};

bool isFinalPhase(Symbol phase) { return phase == "Finished" || phase == "Failed"; }

bool abandonedByController(const api::PodGroup& group, const api::PodGroupStatus& status) {
  constexpr Duration kTwoDays = minutes(std::int64_t{48} * 60);
  const std::optional<Time>& created = group.metadata.creationTimestamp;
  return (status.phase == "Pending" || status.phase == "Scheduling") && status.running == 0 && created &&
         status.scheduleStartTime > *created + kTwoDays;
}

std::string_view phaseOfStartedGroup(const MemberCounts& counts, std::int32_t minimum) {
  if (counts.pods < minimum) return "Pending";
  if (counts.succeeded >= minimum) return "Finished";
  if (counts.failed > 0 && counts.running + counts.succeeded + counts.failed >= minimum) return "Failed";
  return counts.running + counts.succeeded >= minimum ? "Running" : "Scheduling";
}

void reconcile(const api::PodGroup& group, const MemberCounts& counts, api::PodGroupStatus& status) {
  if (isFinalPhase(status.phase) || abandonedByController(group, status)) return;
  if (status.phase.empty()) {
    status.phase = Symbol("Pending");
  } else if (status.phase != "Pending") {
    counts.storeCounts(status);
    status.phase = Symbol(phaseOfStartedGroup(counts, group.spec.minMember));
  } else if (counts.pods >= group.spec.minMember) {
    status.phase = Symbol("Scheduling");
    counts.storeOwners(status);
  }
}

void reconcile(const api::KoordinatorPodGroup& group, const MemberCounts& counts, std::int32_t bound,
               api::PodGroupStatus& status) {
  const std::int32_t minimum = group.spec.minMember;
  if (isFinalPhase(status.phase)) return;
  if (status.phase == "Pending") {
    if (minimum <= 0 || counts.pods < minimum) return;
    status.phase = Symbol("PreScheduling");
    counts.storeOwners(status);
  } else if (status.phase.empty() || counts.pods == 0) {
    status.phase = Symbol("Pending");
  } else {
    counts.storeCounts(status);
    status.scheduled = bound;
    const std::string_view started = counts.running >= minimum ? "Running" : "Scheduled";
    status.phase = Symbol(minimum <= 0 ? "Finished" : bound < minimum ? "Scheduling" : started);
  }
}

template <class Step>
api::PodGroupStatus untilStable(api::PodGroupStatus status, Step step) {
  for (api::PodGroupStatus before = status; step(status), status != before;) before = status;
  return status;
}

}  // namespace

std::optional<api::PodGroupStatus> controlledStatus(const Cluster& cluster, const Gang& gang) {
  MemberCounts counts;
  if (const auto* group = api::as<api::PodGroup>(gang.object)) {
    // The real controller forgets to limit its list to the PodGroup's namespace.
    for (const Gang* namesake : cluster.index<Gangs>().namesakes(gang.key.name)) {
      counts.add(cluster, namesake->members);
      counts.add(cluster, namesake->ended);
    }
    return untilStable(group->status, [&](api::PodGroupStatus& status) { reconcile(*group, counts, status); });
  }
  if (const auto* group = api::as<api::KoordinatorPodGroup>(gang.object)) {
    counts.add(cluster, gang.members);
    return untilStable(group->status,
                       [&](api::PodGroupStatus& status) { reconcile(*group, counts, gang.bound, status); });
  }
  return std::nullopt;
}

const api::PodGroupStatus* storedStatus(const Gang& gang) {
  if (const auto* group = api::as<api::PodGroup>(gang.object)) return &group->status;
  if (const auto* group = api::as<api::KoordinatorPodGroup>(gang.object)) return &group->status;
  return nullptr;
}

Edits statusUpdates(const Cluster& cluster, api::Dialect dialect) {
  Edits edits;
  for (const Gang* gang : cluster.index<Gangs>().all(dialect)) {
    const std::optional<api::PodGroupStatus> status = controlledStatus(cluster, *gang);
    if (!status || *status == *storedStatus(*gang)) continue;
    const auto store = [&](auto& group) { group.status = *status; };
    const auto* group = api::as<api::PodGroup>(gang->object);
    edits.emplace_back(group != nullptr ? edited(*group, store)
                                        : edited(*api::as<api::KoordinatorPodGroup>(gang->object), store));
  }
  return edits;
}

}  // namespace ksched::plugins
