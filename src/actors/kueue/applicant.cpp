#include "actors/kueue/applicant.h"

#include <algorithm>
#include <string_view>
#include <tuple>

#include "api/container.h"
#include "api/object.h"
#include "api/pod_requests.h"
#include "api/policies.h"
#include "api/resource_list.h"
#include "api/well_known.h"
#include "apiserver/limit_range.h"
#include "base/shared.h"
#include "base/text.h"
#include "cluster/resources.h"

namespace ksched::kueue {

namespace {

api::Pod adjusted(const Cluster& cluster, Symbol ns, const api::PodSpec& spec) {
  api::Pod pod;
  pod.spec = spec;
  if (const auto* runtime = cluster.find<api::RuntimeClass>(spec.runtimeClassName);
      runtime != nullptr && spec.overhead->empty())
    pod.spec.overhead = runtime->overhead;
  for (const auto* range : cluster.all<api::LimitRange>(ns)) apiserver::applyLimitRange(*range, pod.spec);
  for (SharedList<api::Container>* list : {&pod.spec.containers, &pod.spec.initContainers}) {
    if (std::ranges::all_of(**list, [](const api::Container& one) { return one.resources.limits.empty(); })) continue;
    for (api::Container& container : list->edit())
      api::fillFrom(container.resources.requests, container.resources.limits);
  }
  return pod;
}

struct Complaints {
  std::vector<std::string> aboveLimits;
  std::vector<std::string> outOfRange;
};

void complainIfAbove(const api::ResourceList& list, const api::ResourceList& bound, const std::string& path,
                     std::string_view cause, std::vector<std::string>& out) {
  std::vector<std::string> names;
  for (const auto& [name, amount] : list) {
    if (bound.contains(name) && amount > bound.get(name)) names.push_back(goQuoted(name.text()));
  }
  if (!names.empty())
    out.push_back(concat(path, ": Invalid value: [", join(names, ","), "]: requests must not ", cause));
}

void checkRequests(const Cluster& cluster, Symbol ns, const api::Pod& pod, const std::string& path, Complaints& out) {
  const auto checkRange = [&](std::string_view type, const api::ResourceList& least, const api::ResourceList& most,
                              const std::string& place) {
    for (const auto* range : cluster.all<api::LimitRange>(ns)) {
      for (const api::LimitRangeItem& item : range->limits) {
        if (item.type != type) continue;
        complainIfAbove(most, item.max, place, "be above the limitRange max", out.outOfRange);
        complainIfAbove(item.min, least, place, "be below the limitRange min", out.outOfRange);
      }
    }
  };
  for (const auto& [field, containers] :
       {std::pair(".initContainers[", &*pod.spec.initContainers), {".containers[", &*pod.spec.containers}}) {
    for (std::size_t i = 0; i < containers->size(); ++i) {
      const auto& [requests, limits, claims] = (*containers)[i].resources;
      const std::string place = concat(path, field, i, ']');
      complainIfAbove(requests, limits, place, "exceed its limits", out.aboveLimits);
      api::ResourceList most = requests;
      api::raiseTo(most, limits);
      checkRange("Container", requests, most, place);
    }
  }
  if (!cluster.has(api::LimitRange::kKind)) return;
  const api::ResourceList total = api::podRequests(pod, cluster.release());
  checkRange("Pod", total, total, path);
}

std::string aggregated(std::string_view start, const std::vector<std::string>& errors) {
  return errors.size() == 1 ? concat(start, errors[0]) : concat(start, '[', join(errors, ", "), ']');
}

std::int64_t endedPodsOf(const api::KueueWorkload& workload, Symbol podSet) {
  const auto found = std::ranges::find(workload.reclaimablePods, podSet, &api::KueueWorkload::Reclaimable::name);
  return found != workload.reclaimablePods.end() ? found->count : 0;
}

Time queueTimeOf(const api::KueueWorkload& workload) {
  const api::Condition* evicted = api::findCondition(workload.conditions, "Evicted");
  const bool goesToBack =
      workload.is("Evicted") && (evicted->reason == "PodsReadyTimeout" || evicted->reason == "AdmissionCheck");
  return (goesToBack ? evicted->lastTransitionTime : workload.metadata.creationTimestamp).value_or(kNow);
}

}  // namespace

Applicant::Applicant(const Cluster& cluster, const api::KueueWorkload& workload)
    : object(&workload), priority(workload.priority), queuedAt(queueTimeOf(workload)), checks(workload.checks) {
  if (const auto* type = cluster.find<api::WorkloadPriorityClass>(workload.priorityClassName);
      type != nullptr && workload.priorityClassKind == type->kind().name)
    priority = type->value;
  if (const api::Condition* reserved = api::findCondition(workload.conditions, "QuotaReserved"))
    reservedAt = reserved->lastTransitionTime.value_or(kNow);
  Complaints complaints;
  for (const api::KueueWorkload::PodSet& set : workload.podSets) {
    const api::Pod pod = adjusted(cluster, workload.metadata.ns, set.podTemplate.spec);
    checkRequests(cluster, workload.metadata.ns, pod, concat("spec.podSets[", podSets.size(), "].template.spec"),
                  complaints);
    const std::int64_t count = std::max<std::int64_t>(set.count - endedPodsOf(workload, set.name), 0);
    PodSet& made = podSets.emplace_back(PodSet{
        set.name, count, std::clamp<std::int64_t>(set.minCount.value_or(set.count), 0, count), &set.podTemplate.spec});
    for (const auto& [name, amount] : api::podRequests(pod, cluster.release()))
      made.requests.emplace_back(name, amountOf(name, amount));
  }
  if (!complaints.outOfRange.empty())
    refusal = aggregated("resources didn't satisfy LimitRange constraints: ", complaints.outOfRange);
  if (!complaints.aboveLimits.empty()) refusal = aggregated("resources validation failed: ", complaints.aboveLimits);
}

bool InLine::operator()(const Applicant* a, const Applicant* b) const {
  const auto rank = [](const Applicant* one) {
    return std::tuple(-std::int64_t{one->priority}, one->queuedAt,
                      one->object->stored ? one->object->metadata.uid.text() : "");
  };
  return rank(a) != rank(b) ? rank(a) < rank(b) : api::ByKey()(a->object->key(), b->object->key());
}

Usage usageOf(const api::KueueWorkload& workload) {
  Usage usage;
  for (const api::KueueWorkload::Assignment& assignment : workload.assignments) {
    const auto set = std::ranges::find(workload.podSets, assignment.name, &api::KueueWorkload::PodSet::name);
    const std::int64_t wanted = set != workload.podSets.end() ? set->count : 1;
    const std::int64_t admitted = assignment.count.value_or(wanted);
    const std::int64_t left = std::max<std::int64_t>(wanted - endedPodsOf(workload, assignment.name), 0);
    for (const auto& [resource, quantity] : assignment.resourceUsage) {
      const std::int64_t amount = amountOf(resource, quantity);
      addTo(usage, {assignment.flavors.get(resource), resource}, left < admitted ? amount / admitted * left : amount);
    }
  }
  return usage;
}

}  // namespace ksched::kueue
