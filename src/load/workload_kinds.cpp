#include "api/workloads.h"
#include "load/kind_of.h"
#include "load/pod_capacity.h"

namespace ksched::load {
namespace {

template <class Spec>
Fields<Spec> controllerFields() {
  return {{"replicas", &Spec::replicas}, {"selector", &Spec::selector}, {"template", &Spec::podTemplate}};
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

Fields<api::ControllerSpec> fieldsOf(Of<api::ControllerSpec>) { return controllerFields<api::ControllerSpec>(); }
Fields<api::Deployment::Spec> fieldsOf(Of<api::Deployment::Spec>) { return controllerFields<api::Deployment::Spec>(); }
Fields<api::DaemonSet::Spec> fieldsOf(Of<api::DaemonSet::Spec>) { return controllerFields<api::DaemonSet::Spec>(); }

Fields<api::StatefulSet::Spec> fieldsOf(Of<api::StatefulSet::Spec>) {
  using T = api::StatefulSet::Spec;
  return controllerFields<T>().plus({{"volumeClaimTemplates", &T::volumeClaimTemplates}});
}

Fields<api::JobSpec> fieldsOf(Of<api::JobSpec>) {
  using T = api::JobSpec;
  return controllerFields<T>().plus({{"parallelism", &T::parallelism}, {"completions", &T::completions}});
}

Fields<api::CronJob::Spec> fieldsOf(Of<api::CronJob::Spec>) {
  using T = api::CronJob::Spec;
  return {{"jobTemplate.spec", &T::jobTemplate, &T::JobTemplate::spec}};
}

Fields<api::ReplicationController> fieldsOf(Of<api::ReplicationController>) {
  using T = api::ReplicationController;
  return {
      {"spec.replicas", &T::spec, &api::ControllerSpec::replicas},
      {"spec.selector", readPlainSelector, plainSelectorTree},
      {"spec.template", &T::spec, &api::ControllerSpec::podTemplate},
  };
}

Fields<api::ReplicaSet> fieldsOf(Of<api::ReplicaSet>) { return {{"spec", &api::ReplicaSet::spec}}; }
namespace {

void readDeploymentSpec(Decoder& from, api::Deployment& deployment) {
  notePodCapacity(from.in, deployment);
  readValue(from, deployment.spec);
}

doc::Tree deploymentSpecTree(const api::Deployment& deployment) { return treeOf(deployment.spec); }

}  // namespace

Fields<api::Deployment> fieldsOf(Of<api::Deployment>) { return {{"spec", readDeploymentSpec, deploymentSpecTree}}; }
Fields<api::StatefulSet> fieldsOf(Of<api::StatefulSet>) { return {{"spec", &api::StatefulSet::spec}}; }
Fields<api::DaemonSet> fieldsOf(Of<api::DaemonSet>) { return {{"spec", &api::DaemonSet::spec}}; }
Fields<api::Job> fieldsOf(Of<api::Job>) { return {{"spec", &api::Job::spec}}; }
Fields<api::CronJob> fieldsOf(Of<api::CronJob>) { return {{"spec", &api::CronJob::spec}}; }

void addWorkloadKinds(Kinds& kinds) {
  kinds.insert(kinds.end(),
               {kindOf<api::ReplicationController>(), kindOf<api::ReplicaSet>(), kindOf<api::Deployment>(),
                kindOf<api::StatefulSet>(), kindOf<api::DaemonSet>(), kindOf<api::Job>(), kindOf<api::CronJob>()});
}

}  // namespace ksched::load
