
#include <algorithm>
#include <string_view>
#include <vector>

#include "api/kueue.h"
#include "api/object.h"
#include "api/pod.h"
#include "base/symbol.h"
#include "load/codec.h"
#include "load/core_fields.h"
#include "load/decoder.h"
#include "load/fields.h"
#include "load/kind_of.h"
#include "load/kinds.h"

namespace ksched::load {

namespace {

// v1beta1 has a plain list beside the rules.
void readPlainChecks(Decoder& from, api::ClusterQueue& queue) {
  std::vector<Symbol> names;
  readValue(from, names);
  for (const Symbol name : names) queue.checks.push_back({name});
}

void readPriorityClassSource(Decoder& from, api::KueueWorkload& workload) {
  if (!from.in.isNull() && from.in.string().ends_with("workloadpriorityclass"))
    workload.priorityClassKind = Symbol(api::WorkloadPriorityClass::kKind.name);
}

bool namesQueue(const api::Object& object) { return object.labels().contains(api::kQueueNameLabel); }

}  // namespace

Fields<api::ResourceFlavor> fieldsOf(Of<api::ResourceFlavor>) {
  using T = api::ResourceFlavor;
  return {{"spec.nodeLabels", &T::nodeLabels},
          {"spec.nodeTaints", &T::nodeTaints},
          {"spec.tolerations", &T::tolerations},
          {"spec.topologyName", &T::topologyName}};
}

Fields<api::ResourceQuotaOfFlavor> fieldsOf(Of<api::ResourceQuotaOfFlavor>) {
  using T = api::ResourceQuotaOfFlavor;
  return {{"name", &T::name},
          Field<T>("nominalQuota", &T::nominalQuota).always(),
          {"borrowingLimit", &T::borrowingLimit},
          {"lendingLimit", &T::lendingLimit}};
}

Fields<api::FlavorQuotas> fieldsOf(Of<api::FlavorQuotas>) {
  return {{"name", &api::FlavorQuotas::name}, {"resources", &api::FlavorQuotas::resources}};
}

Fields<api::ResourceGroup> fieldsOf(Of<api::ResourceGroup>) {
  return {{"coveredResources", &api::ResourceGroup::coveredResources}, {"flavors", &api::ResourceGroup::flavors}};
}

Fields<api::Cohort> fieldsOf(Of<api::Cohort>) {
  using T = api::Cohort;
  return {{"spec.parentName", &T::parentName},
          {"spec.resourceGroups", &T::resourceGroups},
          {"spec.fairSharing.weight", &T::fairWeight}};
}

Fields<api::ClusterQueue::CheckRule> fieldsOf(Of<api::ClusterQueue::CheckRule>) {
  using T = api::ClusterQueue::CheckRule;
  return {{"name", &T::name}, {"onFlavors", &T::onFlavors}};
}

Fields<api::ClusterQueue> fieldsOf(Of<api::ClusterQueue>) {
  using T = api::ClusterQueue;
  return Fields<T>{{"spec.cohortName", &T::cohortName},
                   Field<T>("spec.cohort", &T::cohortName).alias(),
                   {"spec.resourceGroups", &T::resourceGroups},
                   {"spec.queueingStrategy", &T::queueingStrategy},
                   {"spec.namespaceSelector", &T::namespaceSelector},
                   {"spec.flavorFungibility.whenCanBorrow", &T::whenCanBorrow},
                   {"spec.flavorFungibility.whenCanPreempt", &T::whenCanPreempt},
                   {"spec.flavorFungibility.preference", &T::preference},
                   {"spec.preemption.withinClusterQueue", &T::withinClusterQueue},
                   {"spec.preemption.reclaimWithinCohort", &T::reclaimWithinCohort},
                   {"spec.preemption.borrowWithinCohort.policy", &T::borrowWithinCohort},
                   {"spec.preemption.borrowWithinCohort.maxPriorityThreshold", &T::maxPriorityThreshold},
                   {"spec.admissionChecksStrategy.admissionChecks", &T::checks},
                   {"spec.admissionChecks", readPlainChecks},
                   {"spec.stopPolicy", &T::stopPolicy},
                   {"spec.fairSharing.weight", &T::fairWeight},
                   {"spec.admissionScope.admissionMode", &T::admissionMode},
                   {"status.conditions", &T::conditions},
                   {"kschedctl/readAsV1beta1", &T::readAsV1beta1}}
      .afterRead([](Decoder& from, T& queue) {
        queue.readAsV1beta1 = queue.readAsV1beta1 || from.apiVersion.ends_with("/v1beta1");
      });
}

Fields<api::LocalQueue> fieldsOf(Of<api::LocalQueue>) {
  return {{"spec.clusterQueue", &api::LocalQueue::clusterQueue}, {"spec.stopPolicy", &api::LocalQueue::stopPolicy}};
}

Fields<api::AdmissionCheck> fieldsOf(Of<api::AdmissionCheck>) {
  return {{"spec.controllerName", &api::AdmissionCheck::controllerName},
          {"status.conditions", &api::AdmissionCheck::conditions}};
}

Fields<api::WorkloadPriorityClass> fieldsOf(Of<api::WorkloadPriorityClass>) {
  return {Field<api::WorkloadPriorityClass>("value", &api::WorkloadPriorityClass::value).always()};
}

Fields<api::KueueWorkload::PodSet> fieldsOf(Of<api::KueueWorkload::PodSet>) {
  using T = api::KueueWorkload::PodSet;
  return Fields<T>{Field<T>("name", &T::name).always(),
                   Field<T>("count", &T::count).always(),
                   {"minCount", &T::minCount},
                   {"template", &T::podTemplate},
                   {"topologyRequest.required", &T::requiredTopology},
                   {"topologyRequest.preferred", &T::preferredTopology}}
      .afterRead([](Decoder& from, T& set) { requireWithin(from, "count", set.count, 0); });
}

Fields<api::KueueWorkload::Assignment> fieldsOf(Of<api::KueueWorkload::Assignment>) {
  using T = api::KueueWorkload::Assignment;
  return {{"name", &T::name}, {"flavors", &T::flavors}, {"resourceUsage", &T::resourceUsage}, {"count", &T::count}};
}

Fields<api::KueueWorkload::CheckState> fieldsOf(Of<api::KueueWorkload::CheckState>) {
  using T = api::KueueWorkload::CheckState;
  return {{"name", &T::name}, {"state", &T::state}, {"message", &T::message}};
}

Fields<api::KueueWorkload::Reclaimable> fieldsOf(Of<api::KueueWorkload::Reclaimable>) {
  using T = api::KueueWorkload::Reclaimable;
  return {{"name", &T::name}, {"count", &T::count}};
}

Fields<api::KueueWorkload> fieldsOf(Of<api::KueueWorkload>) {
  using T = api::KueueWorkload;
  return {{"spec.podSets", &T::podSets},
          {"spec.queueName", &T::queueName},
          {"spec.priority", &T::priority},
          {"spec.priorityClassRef.name", &T::priorityClassName},
          {"spec.priorityClassRef.kind", &T::priorityClassKind},
          Field<T>("spec.priorityClassName", &T::priorityClassName).alias(),
          {"spec.priorityClassSource", readPriorityClassSource},
          {"spec.active", &T::active},
          {"status.admission.clusterQueue", &T::clusterQueue},
          {"status.admission.podSetAssignments", &T::assignments},
          {"status.conditions", &T::conditions},
          {"status.admissionChecks", &T::checks},
          {"status.reclaimablePods", &T::reclaimablePods},
          {"status.requeueState.requeueAt", &T::requeueAt}};
}

Kinds kueueKinds() {
  constexpr IfMalformed kWarn = IfMalformed::WarnIfStored;
  constexpr std::string_view kWords =
      "kueue x k8s io queue name priority class pod group total count role hash job min parallelism admission gated by "
      "topology managed workload default main system cpu memory pods ephemeral storage hugepages 2Mi 1Gi "
      "MayStopSearch TryNextFlavor Borrow Preempt PreemptionOverBorrowing BorrowingOverPreemption "
      "WorkloadPriorityClass PriorityClass "
      "QuotaReserved Admitted Finished Evicted Active Ready Retry Rejected Pending Inadmissible AdmissionCheck "
      "PodsReadyTimeout multikueue "
      "manager config controller yaml fairSharing enable preemptionStrategies LessThanOrEqualToFinalShare "
      "LessThanInitialShare";
  const std::vector<std::string_view> versions{"v1beta2", "v1beta1"};
  return {
      kindOf<api::KueueWorkload>({.versions = versions,
                                  .shortNames = {"kwl", "wl"},
                                  .role = Role::Queued,
                                  .ifMalformed = kWarn,
                                  .words = kWords}),
      kindOf<api::ClusterQueue>({.versions = versions,
                                 .shortNames = {"cq"},
                                 .ifMalformed = kWarn,
                                 .configMaps = {.names = {api::kKueueConfigMap}, .keys = {api::kKueueConfigKey}},
                                 .words = kWords,
                                 .gap = {.use = "which decide when Kueue lets a pod start",
                                         .forPod = [](const api::Pod& pod) { return namesQueue(pod); }}}),
      kindOf<api::LocalQueue>({.versions = versions, .shortNames = {"lq"}, .ifMalformed = kWarn, .words = kWords}),
      kindOf<api::Cohort>({.versions = versions, .ifMalformed = kWarn}),
      kindOf<api::ResourceFlavor>({.versions = versions, .shortNames = {"flavor", "rf"}, .ifMalformed = kWarn}),
      kindOf<api::AdmissionCheck>({.versions = versions, .ifMalformed = kWarn}),
      kindOf<api::WorkloadPriorityClass>({.versions = versions, .ifMalformed = kWarn}),
  };
}

}  // namespace ksched::load
