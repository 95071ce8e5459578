#include "analysis/workloads/workload_explanation.h"

#include <algorithm>
#include <string_view>
#include <unordered_set>

#include "actors/controllers/blueprint.h"
#include "actors/controllers/daemon_pods.h"
#include "actors/controllers/revision.h"
#include "actors/controllers/rollout.h"
#include "actors/kueue/advice.h"
#include "actors/kueue/jobs.h"
#include "actors/volcano/advice.h"
#include "analysis/fixes/pod_fixes.h"
#include "analysis/fixes/workload_proposals.h"
#include "analysis/gangs/volcano_groups.h"
#include "api/event.h"
#include "api/gang_membership.h"
#include "api/gangs.h"
#include "api/kueue.h"
#include "api/pod.h"
#include "api/volcano.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/event_index.h"
#include "cluster/gangs.h"
#include "cluster/ids.h"
#include "cluster/pod_tallies.h"
#include "evidence/wording.h"
#include "outcome/podgroup_outcome.h"
#include "world/settle.h"

namespace ksched::analysis {
namespace {

const api::Condition* replicaFailureOf(const api::Object& workload) {
  const api::Condition* failure = api::findCondition(*api::statusOf(workload).conditions, "ReplicaFailure");
  return failure != nullptr && failure->status == "True" ? failure : nullptr;
}

// In the words of the controller: a condition, or else an event, of the workload or one of its ReplicaSets.
std::string recordedRefusal(const Cluster& cluster, const api::Object& workload, bool lacksPods) {
  std::vector<const api::Object*> holders{&workload};
  for (const api::ReplicaSet* set : controllers::replicaSetsOf(cluster, workload)) {
    if (set->spec.replicas != 0) holders.push_back(set);
  }
  for (const api::Object* holder : holders) {
    if (const api::Condition* failure = replicaFailureOf(*holder)) return failure->message.str();
  }
  // An event outlasts its cause by an hour.
  for (const api::Object* holder : lacksPods ? holders : std::vector<const api::Object*>()) {
    for (const api::Event* event : cluster.index<EventIndex>().about(*holder)) {
      if (event->reason == "FailedCreate") return event->message;
    }
  }
  return "";
}

std::string computedRefusal(Cluster& cluster, const api::ObjectPtr& workload) {
  const Transaction untouched(cluster);
  controllers::resume(cluster, workload);
  world::settle(cluster, {});
  const std::vector<const apiserver::Refusal*> refusals = controllers::refusalsOf(cluster, asOwner(*workload));
  return refusals.empty() ? "" : std::string(apiserver::groundsOf(refusals[0]->message));
}

std::int64_t wantedOf(const Cluster& cluster, const api::Object& workload) {
  const auto* queued = api::as<api::KueueWorkload>(&workload);
  if (queued == nullptr && api::as<api::Job>(&workload) != nullptr) queued = kueue::workloadOf(cluster, workload);
  if (queued != nullptr && (queued == &workload || !queued->is("Admitted"))) {
    std::int64_t pods = 0;
    for (const api::KueueWorkload::PodSet& set : queued->podSets) pods += set.count;
    return pods;
  }
  if (api::as<api::DaemonSet>(&workload) == nullptr) {
    const controllers::Rollout* rollout = controllers::rolloutOf(cluster, asOwner(workload));
    return rollout != nullptr ? rollout->replicas : controllers::wantedPods(workload);
  }
  api::PodSpec spec = api::controllerSpecOf(workload)->podTemplate.spec;
  controllers::addDaemonTolerations(spec);
  return std::ranges::count_if(cluster.nodeOrder(), [&](NodeId node) {
    return controllers::daemonRunsOn(spec, cluster.node(node), /*alreadyThere=*/false, cluster.release());
  });
}

WorkloadExplanation censusOf(const Cluster& cluster, const api::Object& workload) {
  WorkloadExplanation out{asOwner(workload), workload.metadata.labels, workload.origin, workload.stored,
                          wantedOf(cluster, workload)};
  for (const PodId id : podsOf(cluster, out.owner)) {
    if (!cluster.pod(id).terminating()) ++(cluster.pod(id).hasNode() ? out.running : out.pending);
  }
  out.headline = concat("has ", withCommas(out.running), " of ", counted(out.wanted, "pod"));
  return out;
}

}  // namespace

WorkloadExplanation asWorkload(const api::Object& object, VolcanoExplanation group) {
  const outcome::PodGroupOutcome entry = group.outcome.value_or(outcome::PodGroupOutcome());
  return {.owner = {Symbol(object.kind().name), object.key(), true},
          .labels = object.metadata.labels,
          .origin = object.origin,
          .stored = object.stored,
          .wanted = entry.minMember.value_or(0),
          .running = entry.placed,
          .headline = std::move(group.headline),
          .cause = std::move(group.cause),
          .background = std::move(group.background),
          .fixes = std::move(group.fixes),
          .isQueued = true};
}

WorkloadExplanation explainWorkload(const scheduler::Scheduler& scheduler, Cluster& cluster,
                                    const api::ObjectPtr& workload, std::size_t fixes) {
  if (api::as<api::VolcanoJob>(workload) != nullptr || api::as<api::VolcanoPodGroup>(workload) != nullptr)
    return asWorkload(*workload, explainUnderVolcano(scheduler, cluster, workload, fixes));
  WorkloadExplanation out = censusOf(cluster, *workload);
  if (std::string note = kueue::admissionNote(cluster, *workload); !note.empty())
    out.background.sentences.push_back(std::move(note));
  if (std::optional<kueue::Advice> held = kueue::adviceFor(cluster, *workload)) {
    out.headline = "is held by Kueue";
    out.isQueued = true;
    out.cause = std::move(held->cause);
    out.background = std::move(held->background);
    if (fixes > 0) out.fixes = fixesForWorkload(scheduler, cluster, out.owner, fixes);
    return out;
  }
  if (const auto* queued = api::as<api::KueueWorkload>(workload)) {
    out.headline = queued->is("Finished") ? "has finished" : "is admitted";
    return out;
  }
  const std::string recorded = recordedRefusal(cluster, *workload, out.running + out.pending < out.wanted);
  const std::string computed = computedRefusal(cluster, workload);
  const std::vector<PodId> abandoned = abandonedPodsOf(cluster, out.owner);
  if (!computed.empty()) {
    out.cause = concat("the API server refuses its pods: ", computed);
  } else if (!abandoned.empty()) {
    const api::Pod& pod = cluster.pod(abandoned[0]);
    out.cause = concat(pod.metadata.name, " is Terminating on ", pod.spec.nodeName,
                       ", which is down. No kubelet confirms its end, so it is not made again");
    if (std::string down = conditionSentence(cluster.node(cluster.nodeOf(abandoned[0])), "Ready"); !down.empty())
      out.background.sentences.push_back(std::move(down));
  } else if (!recorded.empty()) {
    out.cause = concat("its controller cannot create a pod, and says ", quoting(recorded));
  }
  if (out.running >= out.wanted && (out.pending > 0 || !out.cause.empty()))
    out.headline = concat("cannot roll, though its ", counted(out.running, "pod"), out.running == 1 ? " runs" : " run");
  if (fixes > 0 && out.pending == 0 && (!computed.empty() || !abandoned.empty()))
    out.fixes = fixesForWorkload(scheduler, cluster, out.owner, fixes);
  return out;
}

std::vector<WorkloadExplanation> workloadsThatLackPods(const scheduler::Scheduler& scheduler, Cluster& cluster,
                                                       const std::function<bool(const api::Object&)>& selects,
                                                       std::size_t fixes, Warnings& warnings) {
  std::unordered_set<api::NamespacedName> suspects;
  for (const auto* set : cluster.all<api::ReplicaSet>()) {
    if (const api::OwnerReference* owner = set->metadata.controller();
        owner != nullptr && replicaFailureOf(*set) != nullptr)
      suspects.insert({set->metadata.ns, owner->name});
  }
  for (const auto* job : cluster.all<api::Job>()) {
    if (job->spec.suspend && !kueue::queueOf(cluster, *job).empty()) suspects.insert(job->key());
  }
  for (const auto* refusal : cluster.all<apiserver::Refusal>()) suspects.insert(ownerOf(cluster, *refusal->pod).key);

  std::vector<api::ObjectPtr> workloads;
  const auto gather = [&]<class Type>() {
    for (const auto* workload : cluster.all<Type>()) {
      const bool ofDeployment =
          std::is_same_v<Type, api::ReplicaSet> && cluster.controllerOf<api::Deployment>(*workload) != nullptr;
      if (ofDeployment || !selects(*workload)) continue;
      const WorkloadExplanation census = censusOf(cluster, *workload);
      const bool isSuspect = suspects.contains(workload->key()) || replicaFailureOf(*workload) != nullptr;
      if (isSuspect || (census.running + census.pending < census.wanted && workload->stored))
        workloads.push_back(cluster.get(Type::kKind, workload->key()));
    }
  };
  gather.operator()<api::Deployment>();
  gather.operator()<api::StatefulSet>();
  gather.operator()<api::DaemonSet>();
  gather.operator()<api::Job>();
  gather.operator()<api::ReplicaSet>();
  gather.operator()<api::ReplicationController>();

  // Those of other kinds of job. Pods answer for themselves.
  for (const auto* queued : cluster.all<api::KueueWorkload>()) {
    const auto& owners = *queued->metadata.ownerReferences;
    const bool isAnswered =
        cluster.controllerOf<api::Job>(*queued) != nullptr || (!owners.empty() && owners[0].is(api::Pod::kKind));
    if (!isAnswered && !queued->is("Admitted") && !queued->is("Finished") && selects(*queued))
      workloads.push_back(cluster.get(queued->kind(), queued->key()));
  }
  for (const Gang* gang : cluster.has(api::VolcanoPodGroup::kKind) ? cluster.index<Gangs>().all(api::Dialect::Volcano)
                                                                   : std::vector<const Gang*>()) {
    if (!gang->members.empty() || !gang->ended.empty() || !selects(*gang->object)) continue;
    const api::Object* job = volcano::jobOf(cluster, *gang->object);
    workloads.push_back(job != nullptr ? cluster.get(job->kind(), job->key())
                                       : cluster.get(gang->object->kind(), gang->key));
  }
  // A manifest has no PodGroup yet.
  for (const auto* job : cluster.all<api::VolcanoJob>()) {
    if (!job->stored && selects(*job)) addOnce(workloads, cluster.get(job->kind(), job->key()));
  }
  // Each costs a search for fixes.
  constexpr std::size_t kMostListed = 200;
  std::vector<WorkloadExplanation> found;
  for (const api::ObjectPtr& workload : workloads) {
    WorkloadExplanation one = explainWorkload(scheduler, cluster, workload, fixes);
    if (one.cause.empty()) continue;
    if (found.size() == kMostListed) {
      warnings.push_back(
          {"MoreWorkloads", concat("only the first ", kMostListed,
                                   " workloads that lack pods are listed; choose others with -n or -l")});
      break;
    }
    found.push_back(std::move(one));
  }
  return found;
}

}  // namespace ksched::analysis
