#include <utility>

#include "api/well_known.h"
#include "api/workloads.h"
#include "load/kind_of.h"
#include "load/read_object.h"
#include "load/sifted_list.h"
#include "load/template_digest.h"

namespace ksched::load {
namespace {

template <class Spec>
Fields<Spec> controllerFields() {
  return {{"replicas", &Spec::replicas}, {"selector", &Spec::selector}, {"template", &Spec::podTemplate}};
}

template <class Spec>
void readRolledTemplate(Decoder& from, Spec& spec) {
  spec.templateDigest = templateDigest(from.in);
  readValue(from, spec.podTemplate);
}

// Of a workload whose pods are replaced when its template changes. A saved digest follows the template, and outranks
// it.
template <class Spec>
Fields<Spec> rollingFields() {
  return {{"replicas", &Spec::replicas},
          {"selector", &Spec::selector},
          {"template", readRolledTemplate<Spec>, [](const Spec& spec) { return treeOf(spec.podTemplate); }},
          {"kschedctl/templateDigest", &Spec::templateDigest}};
}

bool tellsOfMissingPods(doc::Reader& condition) {
  const std::string_view type = peekString(condition, "type");
  return type == "ReplicaFailure" || type == "Complete" || type == "Failed";
}

void readPlainSelector(Decoder& from, api::ReplicationController& controller) {
  std::optional<api::LabelSelector>& selector = controller.spec.selector;
  if (from.in.isNull()) return selector.reset();
  if (!selector) selector.emplace();
  readValue(from, selector->matchLabels);
}

doc::Tree plainSelectorTree(const api::ReplicationController& controller) {
  return controller.spec.selector ? treeOf(controller.spec.selector->matchLabels) : doc::Tree();
}

}  // namespace

Fields<api::ControllerSpec> fieldsOf(Of<api::ControllerSpec>) { return rollingFields<api::ControllerSpec>(); }

Fields<api::WorkloadStatus> fieldsOf(Of<api::WorkloadStatus>) {
  using T = api::WorkloadStatus;
  return {Field<T>("conditions", &T::conditions).with(siftedSharedList<api::Condition, tellsOfMissingPods>),
          {"updateRevision", &T::updateRevision},
          {"succeeded", &T::succeeded}};
}

Fields<api::HorizontalPodAutoscaler> fieldsOf(Of<api::HorizontalPodAutoscaler>) {
  using T = api::HorizontalPodAutoscaler;
  return {{"spec.scaleTargetRef.kind", &T::targetKind},
          {"spec.scaleTargetRef.name", &T::targetName},
          {"spec.minReplicas", &T::minReplicas},
          {"spec.maxReplicas", &T::maxReplicas}};
}

Fields<api::UpdateStrategy> fieldsOf(Of<api::UpdateStrategy>) {
  using T = api::UpdateStrategy;
  return {{"type", &T::type},
          {"rollingUpdate.maxSurge", &T::maxSurge},
          {"rollingUpdate.maxUnavailable", &T::maxUnavailable},
          {"rollingUpdate.partition", &T::partition}};
}

Fields<api::Deployment::Spec> fieldsOf(Of<api::Deployment::Spec>) {
  using T = api::Deployment::Spec;
  return rollingFields<T>().plus({{"strategy", &T::strategy}, {"paused", &T::paused}});
}

Fields<api::DaemonSet::Spec> fieldsOf(Of<api::DaemonSet::Spec>) {
  using T = api::DaemonSet::Spec;
  return rollingFields<T>().plus({{"updateStrategy", &T::updateStrategy}});
}

Fields<api::StatefulSet::Spec> fieldsOf(Of<api::StatefulSet::Spec>) {
  using T = api::StatefulSet::Spec;
  return rollingFields<T>().plus({{"volumeClaimTemplates", &T::volumeClaimTemplates},
                                  {"updateStrategy", &T::updateStrategy},
                                  {"podManagementPolicy", &T::podManagementPolicy},
                                  {"ordinals.start", &T::firstOrdinal}});
}

Fields<api::JobSpec> fieldsOf(Of<api::JobSpec>) {
  using T = api::JobSpec;
  return controllerFields<T>().plus({{"parallelism", &T::parallelism},
                                     {"completions", &T::completions},
                                     {"completionMode", &T::completionMode},
                                     {"suspend", &T::suspend}});
}

Fields<api::CronJob::Spec> fieldsOf(Of<api::CronJob::Spec>) {
  using T = api::CronJob::Spec;
  return {{"jobTemplate.spec", &T::jobTemplate, &T::JobTemplate::spec},
          {"suspend", &T::suspend},
          {"concurrencyPolicy", &T::concurrencyPolicy}};
}

Fields<api::ReplicationController> fieldsOf(Of<api::ReplicationController>) {
  using T = api::ReplicationController;
  return {
      {"spec.replicas", &T::spec, &api::ControllerSpec::replicas},
      {"spec.selector", readPlainSelector, plainSelectorTree},
      {"spec.template", &T::spec, &api::ControllerSpec::podTemplate},
      {"status", &T::status},
  };
}

Fields<api::ReplicaSet> fieldsOf(Of<api::ReplicaSet>) {
  return {{"spec", &api::ReplicaSet::spec}, {"status", &api::ReplicaSet::status}};
}

Fields<api::Deployment> fieldsOf(Of<api::Deployment>) {
  return {{"spec", &api::Deployment::spec}, {"status", &api::Deployment::status}};
}
Fields<api::StatefulSet> fieldsOf(Of<api::StatefulSet>) {
  return {{"spec", &api::StatefulSet::spec}, {"status", &api::StatefulSet::status}};
}
Fields<api::DaemonSet> fieldsOf(Of<api::DaemonSet>) { return {{"spec", &api::DaemonSet::spec}}; }
Fields<api::Job> fieldsOf(Of<api::Job>) { return {{"spec", &api::Job::spec}, {"status", &api::Job::status}}; }
Fields<api::CronJob> fieldsOf(Of<api::CronJob>) { return {{"spec", &api::CronJob::spec}}; }

// The scheduler takes no notice of a stored Deployment, DaemonSet, Job or CronJob.
Kinds workloadKinds() {
  return {
      kindOf<api::ReplicationController>({.shortNames = {"rc"}, .role = Role::Workload}),
      kindOf<api::ReplicaSet>({.shortNames = {"rs"}, .role = Role::Workload, .inDump = true}),
      kindOf<api::Deployment>(
          {.shortNames = {"deploy"},
           .role = Role::Workload,
           .ifMalformed = IfMalformed::WarnIfStored,
           .inDump = true,
           .annotations = {api::kRevisionAnnotation, "helm.sh/hook", "meta.helm.sh/", "argocd.argoproj.io/tracking-id",
                           "argocd.argoproj.io/hook", "argocd.argoproj.io/sync-options",
                           "kustomize.toolkit.fluxcd.io/force"}}),
      kindOf<api::StatefulSet>({.shortNames = {"sts"}, .role = Role::Workload, .inDump = true}),
      kindOf<api::DaemonSet>(
          {.shortNames = {"ds"}, .role = Role::Workload, .ifMalformed = IfMalformed::WarnIfStored, .inDump = true}),
      kindOf<api::Job>({.role = Role::Workload, .ifMalformed = IfMalformed::WarnIfStored, .inDump = true}),
      kindOf<api::CronJob>({.shortNames = {"cj"}, .role = Role::Workload, .ifMalformed = IfMalformed::WarnIfStored}),
      kindOf<api::HorizontalPodAutoscaler>(
          {.shortNames = {"hpa"}, .ifMalformed = IfMalformed::WarnIfStored, .inDump = true}),
  };
}

}  // namespace ksched::load
