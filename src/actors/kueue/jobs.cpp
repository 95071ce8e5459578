#include "actors/kueue/jobs.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "actors/controllers/blueprint.h"
#include "actors/controllers/rollout.h"
#include "actors/kueue/decision.h"
#include "api/container.h"
#include "api/priority_class.h"
#include "api/symbol_map.h"
#include "api/taint.h"
#include "api/workloads.h"
#include "apiserver/classes.h"
#include "base/lists.h"
#include "base/maps.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "cluster/filed_by.h"
#include "cluster/owner.h"
#include "cluster/pod_order.h"

namespace ksched::kueue {

namespace {

const Symbol kManagedLabel{"kueue.x-k8s.io/managed"};
const Symbol kTopologyGate{"kueue.x-k8s.io/topology"};
const Symbol kRoleHashAnnotation{"kueue.x-k8s.io/role-hash"};

// The Workloads that have yet to finish, by the kind and name of each owner.
class Ownership final : public Index {
 public:
  explicit Ownership(const Cluster& cluster) {
    for (const auto* workload : cluster.all<api::KueueWorkload>()) add(*workload);
  }
  // An entry that no longer holds is found out when it is used.
  void update(const Delta& change) override {
    if (const auto* workload = api::as<api::KueueWorkload>(change.after)) add(*workload);
  }
  const std::vector<Symbol>& of(const api::Object& owner) const { return entryOrEmpty(names_, owner.key()); }

 private:
  void add(const api::KueueWorkload& workload) {
    for (const api::OwnerReference& owner : workload.metadata.ownerReferences)
      addOnce(names_[{workload.metadata.ns, owner.name}], workload.metadata.name);
  }

  std::unordered_map<api::NamespacedName, std::vector<Symbol>> names_;
};

Symbol podGroupOf(const api::Pod& pod) { return pod.labels().get(kPodGroupLabel); }
Symbol workloadNamedBy(const api::Pod& pod) { return pod.metadata.annotations->get(kWorkloadAnnotation); }

const api::Job* jobOf(const Cluster& cluster, const api::KueueWorkload& workload) {
  return cluster.controllerOf<api::Job>(workload);
}

std::vector<PodId> ownPodsOf(const Cluster& cluster, const api::KueueWorkload& workload) {
  std::vector<PodId> pods;
  for (const api::OwnerReference& owner : workload.metadata.ownerReferences) {
    if (const PodId pod = owner.is(api::Pod::kKind) ? cluster.podId({workload.metadata.ns, owner.name}) : PodId())
      pods.push_back(pod);
  }
  return pods;
}

// Unset, with a warning, if it names a class that does not exist.
std::optional<api::KueueWorkload> workloadFor(apiserver::ApiServer& server, const api::Object& owner, api::PodSpec spec,
                                              Symbol name) {
  const Cluster& cluster = server.cluster();
  const api::KueueWorkload* earlier = workloadOf(cluster, owner);
  api::KueueWorkload workload = earlier != nullptr ? *earlier : api::KueueWorkload();
  if (earlier == nullptr) {
    workload.metadata = {.name = name,
                         .ns = owner.metadata.ns,
                         .labels = owner.metadata.labels,
                         .annotations = owner.metadata.annotations,
                         .creationTimestamp = owner.metadata.creationTimestamp};
    workload.metadata.uid = apiserver::uidFor(workload);
    workload.metadata.ownerReferences = std::vector{apiserver::controlledBy(owner)};
  }
  workload.stored = owner.stored;
  workload.origin = owner.origin;
  workload.queueName = queueOf(cluster, owner);
  workload.podSets.clear();
  workload.priorityClassName = owner.labels().get(Symbol("kueue.x-k8s.io/priority-class"));
  workload.priorityClassKind =
      workload.priorityClassName.empty() ? Symbol() : Symbol(api::WorkloadPriorityClass::kKind.name);
  if (!workload.priorityClassName.empty() &&
      cluster.find<api::WorkloadPriorityClass>(workload.priorityClassName) == nullptr) {
    server.warn(
        {"MissingPriorityClass",
         concat(describe(owner), " never starts: Kueue makes no Workload for it, as there is no WorkloadPriorityClass ",
                workload.priorityClassName)});
    return std::nullopt;
  }
  Warnings unheard;
  if (!spec.priority) cluster.index<apiserver::Classes>().applyPriority(spec, unheard);
  workload.priority = spec.priority.value_or(0);
  return workload;
}

api::KueueWorkload::PodSet podSetOf(Symbol name, std::int64_t count, const api::PodTemplate& pods) {
  const api::Labels& notes = *pods.metadata.annotations;
  return {name,
          static_cast<std::int32_t>(count),
          std::nullopt,
          pods,
          notes.get(Symbol("kueue.x-k8s.io/podset-required-topology")),
          notes.get(Symbol("kueue.x-k8s.io/podset-preferred-topology"))};
}

void suspend(Cluster& cluster, const api::Job& job, const std::function<void(api::Job&)>& change) {
  if (const controllers::Rollout* rollout = controllers::rolloutOf(cluster, asOwner(job)))
    cluster.apply(removed(*rollout));
  cluster.apply(edited(job, [&](api::Job& copy) {
    copy.spec.suspend = true;
    change(copy);
  }));
}

void composeForJob(apiserver::ApiServer& server, api::Job job) {
  Cluster& cluster = server.cluster();
  const api::KueueWorkload* earlier = workloadOf(cluster, job);
  const bool isAsStored = initialLookup(cluster)(job.kind(), job.key()) == cluster.get(job.kind(), job.key());
  const bool hasEnded = std::ranges::any_of(*job.status.conditions, [](const api::Condition& one) {
    return one.status == "True" && one.type != "ReplicaFailure";
  });
  // A stored Job that runs has been admitted, even if the snapshot lacks its Workload.
  if (hasEnded || (earlier != nullptr && (earlier->is("QuotaReserved") || isAsStored)) ||
      (earlier == nullptr && isAsStored && !job.spec.suspend))
    return;
  job.spec.suspend = false;
  const std::int64_t count = controllers::wantedPods(job);
  std::optional<api::KueueWorkload> workload =
      workloadFor(server, job, job.spec.podTemplate.spec, Symbol(concat("job-", job.metadata.name)));
  if (!isAsStored) suspend(cluster, job, [](api::Job& /*unchanged*/) {});
  if (!workload) return;
  api::KueueWorkload::PodSet& set =
      workload->podSets.emplace_back(podSetOf(Symbol("main"), count, job.spec.podTemplate));
  if (const auto least =
          parseInteger(job.metadata.annotations->get(Symbol("kueue.x-k8s.io/job-min-parallelism")).text()))
    set.minCount = static_cast<std::int32_t>(std::clamp<std::int64_t>(*least, 0, count));
  cluster.apply(put(std::move(*workload)));
}

// The hash is of the pod's shape. Manifests lack it, and their shapes are numbered.
Symbol roleOf(const api::Pod& pod, const std::vector<api::KueueWorkload::PodSet>& sets) {
  if (const Symbol* stated = pod.metadata.annotations->find(kRoleHashAnnotation)) return *stated;
  const auto isAlike = [&](const api::KueueWorkload::PodSet& set) {
    const api::PodSpec& other = set.podTemplate.spec;
    return std::ranges::equal(*other.containers, *pod.spec.containers, {}, &api::Container::resources,
                              &api::Container::resources) &&
           other.nodeSelector == pod.spec.nodeSelector && other.affinity == pod.spec.affinity &&
           other.tolerations == pod.spec.tolerations;
  };
  const auto found = std::ranges::find_if(sets, isAlike);
  return found != sets.end() ? found->name : Symbol(concat("role-", sets.size() + 1));
}

void composeForPod(apiserver::ApiServer& server, const api::Pod& pod) {
  Cluster& cluster = server.cluster();
  const api::KueueWorkload* earlier = workloadOf(cluster, pod);
  if (earlier != nullptr && (earlier->is("QuotaReserved") || earlier->queueName == queueOf(cluster, pod))) return;
  const Symbol group = pod.labels().get(kPodGroupLabel);
  const std::vector<PodId> members = group.empty() ? std::vector{cluster.podId(pod.key())} : groupOf(cluster, pod);
  const std::int64_t size =
      group.empty() ? 1 : parseInteger(pod.metadata.annotations->get(kGroupSizeAnnotation).text()).value_or(INT64_MAX);
  if (size < 1 || std::ssize(members) < size) return;
  std::optional<api::KueueWorkload> workload =
      workloadFor(server, pod, pod.spec, group.empty() ? Symbol(concat("pod-", pod.metadata.name)) : group);
  if (!workload) return;
  workload->metadata.ownerReferences = {};
  for (const PodId id : members) {
    const api::Pod& member = cluster.pod(id);
    workload->metadata.ownerReferences.edit().push_back(apiserver::controlledBy(member));
    const Symbol role = group.empty() ? Symbol("main") : roleOf(member, workload->podSets);
    const auto set = std::ranges::find(workload->podSets, role, &api::KueueWorkload::PodSet::name);
    ++(set != workload->podSets.end()
           ? *set
           : workload->podSets.emplace_back(podSetOf(role, 0, {member.metadata, member.spec})))
          .count;
  }
  std::ranges::sort(workload->podSets, ByText(), &api::KueueWorkload::PodSet::name);
  cluster.apply(put(std::move(*workload)));
}

// The deleted pods whose own Workloads are left. An evicted pod's stays, for the copy that we make in its place.
std::vector<api::ObjectPtr> podsGoneForGood(const Cluster& cluster) {
  std::vector<api::ObjectPtr> gone;
  for (const auto* workload : cluster.all<api::KueueWorkload>()) {
    const std::vector<api::OwnerReference>& owners = *workload->metadata.ownerReferences;
    if (owners.size() != 1 || !owners[0].is(api::Pod::kKind)) continue;
    api::Pod named;
    named.metadata = {.name = owners[0].name, .ns = workload->metadata.ns};
    if (cluster.podId(named.key())) continue;
    const auto* stored = api::as<api::Pod>(initialLookup(cluster)(api::Pod::kKind, named.key()));
    const bool rolledAway = stored != nullptr && controllers::rolloutOf(cluster, ownerOf(cluster, *stored)) != nullptr;
    if (rolledAway || !workload->stored) gone.push_back(put(std::move(named)).object);
  }
  return gone;
}

// As Kueue's webhook does. The pods of a Job are its Workload's already.
void gateNewPod(apiserver::ApiServer& server, const api::Pod& pod) {
  Cluster& cluster = server.cluster();
  if (pod.stored || pod.remade || pod.labels().contains(kManagedLabel) ||
      pod.metadata.controllerKind() == api::Job::kKind.name)
    return;
  const Owner owner = ownerOf(cluster, pod);
  const controllers::Rollout* rollout = owner.isPod() ? nullptr : controllers::rolloutOf(cluster, owner);
  const Symbol queue = rollout != nullptr && !pod.labels().contains(api::kQueueNameLabel)
                           ? queueOf(cluster, *rollout->workload)
                           : queueOf(cluster, pod);
  if (queue.empty() || api::isTiedToNode(pod)) return;
  if (!owner.isPod() && !owner.is(api::Deployment::kKind))
    server.warn({"NotModelled",
                 concat("Kueue admits the pods of ", toString(owner), " together, and this answer admits each alone")});
  cluster.apply(edited(pod, [&](api::Pod& copy) {
    copy.metadata.labels.edit()[kManagedLabel] = Symbol("true");
    copy.metadata.labels.edit()[api::kQueueNameLabel] = queue;
    for (const Symbol gate : {api::kKueueAdmissionGate, kTopologyGate})
      addOnce(copy.spec.schedulingGates.edit(), {gate});
  }));
}

void steer(const Cluster& cluster, const api::KueueWorkload& workload, Symbol podSet, api::PodTemplate& pods) {
  pods.metadata.annotations.edit()[kWorkloadAnnotation] = workload.metadata.name;
  for (const api::KueueWorkload::Assignment& assignment : workload.assignments) {
    for (const auto& entry : assignment.name == podSet ? assignment.flavors : api::Labels()) {
      const auto* flavor = cluster.find<api::ResourceFlavor>(entry.second);
      if (flavor == nullptr) continue;
      for (const auto& [key, value] : flavor->nodeLabels) pods.spec.nodeSelector.edit()[key] = value;
      for (const api::Toleration& toleration : flavor->tolerations) addOnce(pods.spec.tolerations.edit(), toleration);
    }
  }
}

}  // namespace

Symbol queueOf(const Cluster& cluster, const api::Object& object) {
  const Symbol ns = object.metadata.ns;
  if (ns == "kube-system" || ns == "kueue-system") return {};
  const Symbol named = object.labels().get(api::kQueueNameLabel);
  const Symbol byDefault("default");
  return named.empty() && !object.stored && cluster.find<api::LocalQueue>(ns, byDefault) != nullptr ? byDefault : named;
}

bool isGatedByKueue(const api::Pod& pod) {
  return contains(*pod.spec.schedulingGates, api::SchedulingGate{api::kKueueAdmissionGate});
}

const api::KueueWorkload* workloadOf(const Cluster& cluster, const api::Object& object) {
  if (!cluster.has(api::KueueWorkload::kKind)) return nullptr;
  for (const Symbol name : cluster.index<Ownership>().of(object)) {
    const auto* workload = cluster.find<api::KueueWorkload>(object.metadata.ns, name);
    const auto isIt = [&](const api::OwnerReference& owner) {
      return owner.kind == object.kind().name && owner.name == object.metadata.name;
    };
    if (workload != nullptr && !workload->is("Finished") &&
        std::ranges::any_of(*workload->metadata.ownerReferences, isIt))
      return workload;
  }
  return nullptr;
}

std::vector<PodId> groupOf(const Cluster& cluster, const api::Pod& pod) {
  std::vector<PodId> members;
  for (const api::Pod* member :
       cluster.index<FiledBy<api::Pod, podGroupOf>>().under({pod.metadata.ns, podGroupOf(pod)})) {
    if (!member->ended()) members.push_back(cluster.podId(member->key()));
  }
  sortByArrival(cluster, members);
  return members;
}

bool queueAlone(const Cluster& cluster, api::Pod& copy) {
  const api::Object* job = cluster.controllerOf<api::Job>(copy);
  const Symbol queue =
      cluster.has(api::ClusterQueue::kKind) ? queueOf(cluster, job != nullptr ? *job : copy) : Symbol();
  if (queue.empty()) return false;
  api::Labels& labels = copy.metadata.labels.edit();
  labels[api::kQueueNameLabel] = queue;
  labels.erase(kManagedLabel);
  labels.erase(kPodGroupLabel);
  copy.metadata.ownerReferences = {};
  return true;
}

void dropWorkloadOf(Cluster& cluster, const api::Object& deleted) {
  const api::KueueWorkload* workload = workloadOf(cluster, deleted);
  if (workload == nullptr) return;
  const api::NamespacedName key = workload->key();
  cluster.apply(Remove{&api::KueueWorkload::kKind, key});
  cluster.apply(Remove{&Decision::kKind, key});
}

void composeWorkloads(apiserver::ApiServer& server) {
  Cluster& cluster = server.cluster();
  for (const api::ObjectPtr& pod : podsGoneForGood(cluster)) dropWorkloadOf(cluster, *pod);
  for (const auto* job : cluster.all<api::Job>()) {
    if (!queueOf(cluster, *job).empty() && job->metadata.controllerKind() != "JobSet") composeForJob(server, *job);
  }
  const std::vector<PodId> pending = cluster.pendingPods();
  for (const PodId id : pending) gateNewPod(server, cluster.pod(id));
  for (const PodId id : pending) {
    const api::Pod& pod = cluster.pod(id);
    if (isGatedByKueue(pod) && !queueOf(cluster, pod).empty()) composeForPod(server, pod);
  }
}

void start(Cluster& cluster, const api::KueueWorkload& workload) {
  if (const api::Job* job = jobOf(cluster, workload); job != nullptr && !workload.assignments.empty()) {
    const Put resumed = edited(*job, [&](api::Job& copy) {
      copy.spec.suspend = false;
      if (!workload.podSets.empty() && workload.podSets[0].minCount)
        copy.spec.parallelism = workload.assignments[0].count;
      steer(cluster, workload, workload.assignments[0].name, copy.spec.podTemplate);
    });
    cluster.apply(resumed);
    for (controllers::Rollout& rollout : controllers::rolloutsOf(cluster, resumed.object, nullptr))
      cluster.apply(put(std::move(rollout)));
  }
  for (const PodId id : ownPodsOf(cluster, workload)) {
    if (!isGatedByKueue(cluster.pod(id))) continue;
    cluster.apply(edited(cluster.pod(id), [&](api::Pod& copy) {
      api::PodTemplate steered{copy.metadata, copy.spec};
      steer(cluster, workload, workload.podSets.size() == 1 ? workload.podSets[0].name : roleOf(copy, workload.podSets),
            steered);
      std::erase_if(steered.spec.schedulingGates.edit(), [](api::SchedulingGate gate) {
        return gate.name == api::kKueueAdmissionGate || gate.name == kTopologyGate;
      });
      copy.metadata = std::move(steered.metadata);
      copy.spec = std::move(steered.spec);
    }));
  }
}

void stop(apiserver::ApiServer& server, const api::KueueWorkload& workload) {
  Cluster& cluster = server.cluster();
  std::vector<PodId> pods = ownPodsOf(cluster, workload);
  if (const api::OwnerReference* owner = workload.metadata.controller();
      owner != nullptr && !owner->is(api::Pod::kKind)) {
    pods = podsOf(cluster, {owner->kind, {workload.metadata.ns, owner->name}, owner->isCustom()});
  }
  // The pods of a JobSet and its like have owners in between.
  for (const api::Pod* pod : cluster.index<FiledBy<api::Pod, workloadNamedBy>>().under(workload.key()))
    addOnce(pods, cluster.podId(pod->key()));
  for (const PodId id : pods) server.deletePod(api::Pod(cluster.pod(id)));
  const api::Job* job = jobOf(cluster, workload);
  if (job == nullptr || workload.podSets.empty()) return;
  suspend(cluster, *job, [&](api::Job& copy) {
    const api::KueueWorkload::PodSet& original = workload.podSets[0];
    copy.spec.podTemplate.spec.nodeSelector = original.podTemplate.spec.nodeSelector;
    copy.spec.podTemplate.spec.tolerations = original.podTemplate.spec.tolerations;
    if (original.minCount) copy.spec.parallelism = original.count;
  });
}

}  // namespace ksched::kueue
