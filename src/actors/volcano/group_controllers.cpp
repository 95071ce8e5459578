#include "actors/volcano/group_controllers.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "api/object.h"
#include "api/pod.h"
#include "api/pod_requests.h"
#include "api/priority_class.h"
#include "api/quantity.h"
#include "api/resource_list.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/owner.h"

namespace ksched::volcano {

namespace {

using Task = api::VolcanoJob::Task;

bool isActive(const api::VolcanoJob& job) {
  return !job.terminating() &&
         (job.phase.empty() || job.phase == "Pending" || job.phase == "Running" || job.phase == "Restarting");
}

void addPods(const Cluster& cluster, const api::PodSpec& spec, std::int64_t count, api::ResourceList& sum) {
  api::Pod pod;
  pod.spec = spec;
  for (const auto& [name, amount] : api::podRequests(pod, cluster.release())) sum[name] += amount * count;
  sum[api::kPods] += api::Quantity::ofUnits(count);
}

api::ResourceList minResourcesOf(const Cluster& cluster, const api::VolcanoJob& job, std::int64_t minimum,
                                 bool takesWholeTasks) {
  std::vector<Task> tasks = job.tasks;
  std::ranges::stable_sort(tasks, std::greater(), [&](const Task& task) {
    const auto* type = cluster.find<api::PriorityClass>(task.podTemplate.spec.priorityClassName);
    return type != nullptr ? type->value : 0;
  });
  api::ResourceList sum;
  for (const bool spare : {false, true}) {
    for (const Task& task : tasks) {
      const std::int64_t least = takesWholeTasks ? task.replicas : task.minAvailable.value_or(task.replicas);
      const std::int64_t count =
          std::clamp<std::int64_t>(spare ? task.replicas - least : least, 0, std::max<std::int64_t>(minimum, 0));
      if (count > 0) addPods(cluster, task.podTemplate.spec, count, sum);
      minimum -= count;
    }
  }
  return sum;
}

api::VolcanoPodGroup groupOwnedBy(const api::Object& owner, Symbol name) {
  api::VolcanoPodGroup group;
  group.metadata = {.name = name,
                    .ns = owner.metadata.ns,
                    .labels = owner.metadata.labels,
                    .creationTimestamp = owner.metadata.creationTimestamp};
  group.metadata.uid = apiserver::uidFor(group);
  group.origin = owner.origin;
  group.stored = owner.stored;
  return group;
}

void syncGroup(Cluster& cluster, const api::VolcanoJob& job) {
  const api::VolcanoPodGroup* present = groupOfJob(cluster, job);
  if (present != nullptr && initialLookup(cluster)(job.kind(), job.key()).get() == &job && job.stored) return;
  api::VolcanoPodGroup group =
      present != nullptr ? *present
                         : groupOwnedBy(job, job.stored ? Symbol(concat(job.metadata.name, '-', job.metadata.uid))
                                                        : job.metadata.name);
  group.metadata.ownerReferences = std::vector{apiserver::controlledBy(job)};
  group.spec.minTaskMember = {};
  std::int64_t sum = 0;
  for (const Task& task : job.tasks)
    sum += group.spec.minTaskMember[task.name] = task.minAvailable.value_or(task.replicas);
  group.spec.minMember =
      job.minAvailable > 0 ? job.minAvailable : static_cast<std::int32_t>(std::min<std::int64_t>(sum, INT32_MAX));
  group.spec.minResources = minResourcesOf(cluster, job, group.spec.minMember, group.spec.minMember < sum);
  group.spec.queue = job.queue;
  group.spec.priorityClassName = job.priorityClassName;
  const bool isSame = present != nullptr && static_cast<const api::PodGroupSpec&>(group.spec) == present->spec &&
                      group.spec.minTaskMember == present->spec.minTaskMember &&
                      group.spec.queue == present->spec.queue;
  if (!isSame) cluster.apply(put(std::move(group)));
}

void adopt(Cluster& cluster, const api::Pod& pod) {
  const api::OwnerReference* owner = pod.metadata.controller();
  // A pod that a change makes knows its ReplicaSet only by name.
  const api::ObjectPtr stored = owner != nullptr && owner->is(api::ReplicaSet::kKind)
                                    ? initialLookup(cluster)(api::ReplicaSet::kKind, {pod.metadata.ns, owner->name})
                                    : nullptr;
  const Symbol name(concat("podgroup-", stored             ? stored->metadata.uid
                                        : owner != nullptr ? owner->uid
                                                           : pod.metadata.uid));
  if (cluster.find<api::VolcanoPodGroup>(pod.metadata.ns, name) == nullptr) {
    api::VolcanoPodGroup group = groupOwnedBy(pod, name);
    group.metadata.ownerReferences = std::vector{owner != nullptr ? *owner : apiserver::controlledBy(pod)};
    group.spec.minMember = 1;
    // A Deployment hands its annotations on to its ReplicaSets.
    for (const api::ObjectPtr& above : {api::templateHolderOf(lookupIn(cluster), pod),
                                        owner != nullptr ? objectOf(cluster, ownerOf(cluster, pod)) : nullptr}) {
      const std::optional<std::int64_t> stated =
          above ? parseInteger(above->metadata.annotations->get(kMinMemberAnnotation).text()) : std::nullopt;
      if (stated >= 0)
        group.spec.minMember = static_cast<std::int32_t>(std::min<std::int64_t>(stated.value_or(1), INT32_MAX));
    }
    addPods(cluster, pod.spec, group.spec.minMember, group.spec.minResources.emplace());
    group.spec.queue = pod.metadata.annotations->get(Symbol("scheduling.volcano.sh/queue-name"));
    group.spec.priorityClassName = pod.spec.priorityClassName;
    cluster.apply(put(std::move(group)));
  }
  cluster.apply(
      edited(pod, [&](api::Pod& copy) { copy.metadata.annotations.edit()[api::kVolcanoGroupAnnotation] = name; }));
}

api::Pod podOfTask(const api::VolcanoJob& job, const Task& task, Symbol group) {
  api::Pod pod;
  pod.metadata = {.ns = job.metadata.ns,
                  .labels = task.podTemplate.metadata.labels,
                  .annotations = task.podTemplate.metadata.annotations};
  pod.metadata.ownerReferences = std::vector{apiserver::controlledBy(job)};
  pod.metadata.labels.edit()[Symbol("volcano.sh/job-name")] = job.metadata.name;
  pod.metadata.labels.edit()[api::kVolcanoRoleKey] = pod.metadata.annotations.edit()[api::kVolcanoRoleKey] = task.name;
  pod.metadata.annotations.edit()[api::kVolcanoGroupAnnotation] = group;
  pod.spec = task.podTemplate.spec;
  if (pod.spec.schedulerName.empty())
    pod.spec.schedulerName = job.schedulerName.empty() ? api::kVolcanoScheduler : job.schedulerName;
  if (pod.spec.priorityClassName.empty()) pod.spec.priorityClassName = job.priorityClassName;
  pod.origin = job.origin;
  pod.stored = false;
  return pod;
}

}  // namespace

const api::VolcanoPodGroup* groupOfJob(const Cluster& cluster, const api::VolcanoJob& job) {
  for (const Symbol name : {Symbol(concat(job.metadata.name, '-', job.metadata.uid)), job.metadata.name}) {
    if (const auto* group = cluster.find<api::VolcanoPodGroup>(job.metadata.ns, name)) return group;
  }
  return nullptr;
}

void makeGroups(apiserver::ApiServer& server, const std::vector<PodId>& pods) {
  Cluster& cluster = server.cluster();
  for (const auto* job : cluster.all<api::VolcanoJob>()) {
    if (isActive(*job)) syncGroup(cluster, *job);
  }
  for (const PodId id : pods) {
    if (!cluster.pod(id).metadata.annotations->contains(api::kVolcanoGroupAnnotation)) adopt(cluster, cluster.pod(id));
  }
}

void makePods(apiserver::ApiServer& server) {
  constexpr std::int32_t kMostReplicas = 150'000;
  Cluster& cluster = server.cluster();
  for (const auto* job : cluster.all<api::VolcanoJob>()) {
    const api::VolcanoPodGroup* group = isActive(*job) ? groupOfJob(cluster, *job) : nullptr;
    if (group == nullptr || group->status.phase.empty() || group->status.phase == "Pending") continue;
    for (const Task& task : job->tasks) {
      if (task.replicas > kMostReplicas)
        throw api::badField(*job, "spec.tasks.replicas",
                            concat("the limit is ", withCommas(std::int64_t{kMostReplicas})));
      api::Pod pod = podOfTask(*job, task, group->metadata.name);
      for (std::int32_t index = 0; index < task.replicas; ++index) {
        pod.metadata.name = Symbol(concat(job->metadata.name, '-', task.name, '-', index));
        if (!cluster.podId(pod.key()) &&
            cluster.find<apiserver::Refusal>(pod.metadata.ns, pod.metadata.name) == nullptr)
          server.noteRefusal(pod, server.createPod(pod));
      }
    }
  }
}

}  // namespace ksched::volcano
