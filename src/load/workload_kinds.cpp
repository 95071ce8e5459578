#include <utility>

#include "api/workloads.h"
#include "load/kind_of.h"
#include "load/template_digest.h"
#include "api/well_known.h"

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

// Of a workload that replaces its pods when its template changes.
template <class Spec>
Fields<Spec> rollingFields() {
  return {{"replicas", &Spec::replicas},
          {"selector", &Spec::selector},
          {"template", readRolledTemplate<Spec>, [](const Spec& spec) { return treeOf(spec.podTemplate); }}};
}

template <auto kAmount>
void readCountOrPercent(Decoder& from, api::UpdateStrategy& strategy) {
  if (from.in.isNull()) return (strategy.*kAmount).reset();
  const bool quoted = from.in.type() == doc::Type::String;
  const std::string_view text = from.in.stringOrNumber();
  const bool percent = text.ends_with('%');
  const std::optional<std::int64_t> value = parseInteger(text.substr(0, text.size() - (percent ? 1 : 0)));
  if (!value || quoted != percent || !std::in_range<std::int32_t>(*value)) {
    from.in.fail(concat(goQuoted(text), " is neither a whole number without quotes nor a percentage, such as 25%"));
  }
  strategy.*kAmount = api::CountOrPercent{static_cast<std::int32_t>(*value), percent};
}

template <auto kAmount>
doc::Tree countOrPercentTree(const api::UpdateStrategy& strategy) {
  const std::optional<api::CountOrPercent>& amount = strategy.*kAmount;
  if (!amount) return {};
  return amount->percent ? doc::Tree::string(concat(amount->value, '%')) : doc::Tree::integer(amount->value);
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

Fields<api::UpdateStrategy> fieldsOf(Of<api::UpdateStrategy>) {
  using T = api::UpdateStrategy;
  return {
      {"type", &T::type},
      {"rollingUpdate.maxSurge", readCountOrPercent<&T::maxSurge>, countOrPercentTree<&T::maxSurge>},
      {"rollingUpdate.maxUnavailable", readCountOrPercent<&T::maxUnavailable>, countOrPercentTree<&T::maxUnavailable>},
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
  return {{"jobTemplate.spec", &T::jobTemplate, &T::JobTemplate::spec}, {"suspend", &T::suspend}};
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

Fields<api::Deployment> fieldsOf(Of<api::Deployment>) { return {{"spec", &api::Deployment::spec}}; }
Fields<api::StatefulSet> fieldsOf(Of<api::StatefulSet>) { return {{"spec", &api::StatefulSet::spec}}; }
Fields<api::DaemonSet> fieldsOf(Of<api::DaemonSet>) { return {{"spec", &api::DaemonSet::spec}}; }
Fields<api::Job> fieldsOf(Of<api::Job>) { return {{"spec", &api::Job::spec}}; }
Fields<api::CronJob> fieldsOf(Of<api::CronJob>) { return {{"spec", &api::CronJob::spec}}; }

// The scheduler takes no notice of a stored Deployment, DaemonSet, Job or CronJob.
Kinds workloadKinds() {
  return {
      kindOf<api::ReplicationController>({.shortNames = {"rc"}, .role = Role::Workload}),
      kindOf<api::ReplicaSet>({.shortNames = {"rs"}, .role = Role::Workload, .inDump = true}),
      kindOf<api::Deployment>({.shortNames = {"deploy"}, .role = Role::Workload, .ifMalformed = IfMalformed::WarnIfStored, .inDump = true, .annotations = {api::kRevisionAnnotation}}),
      kindOf<api::StatefulSet>({.shortNames = {"sts"}, .role = Role::Workload, .inDump = true}),
      kindOf<api::DaemonSet>({.shortNames = {"ds"}, .role = Role::Workload, .ifMalformed = IfMalformed::WarnIfStored, .inDump = true}),
      kindOf<api::Job>({.role = Role::Workload, .ifMalformed = IfMalformed::WarnIfStored, .inDump = true}),
      kindOf<api::CronJob>({.shortNames = {"cj"}, .role = Role::Workload, .ifMalformed = IfMalformed::WarnIfStored}),
  };
}

}  // namespace ksched::load
