#include <algorithm>

#include "api/gangs.h"
#include "load/kind_of.h"

namespace ksched::load {
namespace {

// v1alpha2 has the strings "Pod" and "PodGroup" where later versions have `single: {}` and `all: {}`.
void readDisruptionMode(Decoder& from, api::NativePodGroup::Spec& spec) {
  const doc::Tree mode = from.in.tree();
  spec.disruptedAsOne = mode.isString() ? mode.text() == "PodGroup" : !mode["all"].isNull();
}

doc::Tree disruptionModeTree(const api::NativePodGroup::Spec& spec) {
  if (!spec.disruptedAsOne) return {};
  doc::Tree mode = doc::Tree::object();
  mode.set("all", doc::Tree::object());
  return mode;
}

void noteUnmodelledField(Decoder& from, api::NativePodGroup::Spec& spec, std::string_view field) {
  const doc::Tree value = from.in.tree();
  std::erase(spec.unmodelled, Symbol(field));
  // The default of preemptionPolicy changes nothing.
  const bool matters = !value.empty() || (!value.text().empty() && value.text() != "PreemptLowerPriority");
  if (matters) spec.unmodelled.emplace_back(field);
}

}  // namespace

Fields<api::PodGroupSpec> fieldsOf(Of<api::PodGroupSpec>) {
  using T = api::PodGroupSpec;
  return {{"minMember", &T::minMember},
          {"minResources", &T::minResources},
          {"scheduleTimeoutSeconds", &T::scheduleTimeoutSeconds}};
}

Fields<api::PodGroupStatus> fieldsOf(Of<api::PodGroupStatus>) {
  using T = api::PodGroupStatus;
  return {{"phase", &T::phase},
          {"occupiedBy", &T::occupiedBy},
          {"scheduled", &T::scheduled},
          {"running", &T::running},
          {"succeeded", &T::succeeded},
          {"failed", &T::failed},
          {"scheduleStartTime", &T::scheduleStartTime}};
}

Fields<api::PodGroup> fieldsOf(Of<api::PodGroup>) {
  using T = api::PodGroup;
  return {{"spec", &T::spec}, {"status", &T::status}};
}

Fields<api::KoordinatorPodGroup> fieldsOf(Of<api::KoordinatorPodGroup>) {
  using T = api::KoordinatorPodGroup;
  return {{"spec", &T::spec}, {"status", &T::status}};
}

Fields<api::GroupPolicy::Gang> fieldsOf(Of<api::GroupPolicy::Gang>) {
  return {{"minCount", &api::GroupPolicy::Gang::minCount}};
}

Fields<api::GroupPolicy> fieldsOf(Of<api::GroupPolicy>) {
  using T = api::GroupPolicy;
  return {{"gang", &T::gang},
          {"basic", [](Decoder& from, T& /*policy*/) { from.in.skip(); },
           [](const T& policy) { return policy.gang ? doc::Tree() : doc::Tree::object(); }}};
}

Fields<api::Workload::Group> fieldsOf(Of<api::Workload::Group>) {
  using T = api::Workload::Group;
  return {{"name", &T::name}, {"policy", &T::policy}};
}

Fields<api::Workload> fieldsOf(Of<api::Workload>) {
  using T = api::Workload;
  return {{"spec.podGroups", &T::spec, &T::Spec::podGroups}};
}

Fields<api::NativePodGroup::Spec> fieldsOf(Of<api::NativePodGroup::Spec>) {
  using T = api::NativePodGroup::Spec;
  return {
      {"schedulingPolicy", &T::schedulingPolicy},
      {"priority", &T::priority},
      {"priorityClassName", &T::priorityClassName},
      {"disruptionMode", readDisruptionMode, disruptionModeTree},
      {"preemptionPolicy", [](Decoder& from, T& spec) { noteUnmodelledField(from, spec, "preemptionPolicy"); }},
      {"resourceClaims", [](Decoder& from, T& spec) { noteUnmodelledField(from, spec, "resourceClaims"); }},
      {"schedulingConstraints",
       [](Decoder& from, T& spec) { noteUnmodelledField(from, spec, "schedulingConstraints"); }},
      {"parentCompositePodGroupName",
       [](Decoder& from, T& spec) { noteUnmodelledField(from, spec, "parentCompositePodGroupName"); }},
      // A saved snapshot has only the names of those four.
      {"kschedctl/unmodelled", &T::unmodelled},
  };
}

Fields<api::NativePodGroup> fieldsOf(Of<api::NativePodGroup>) {
  using T = api::NativePodGroup;
  return {{"spec", &T::spec}, {"status.conditions", &T::status, &T::Status::conditions}};
}

Kinds gangKinds() {
  return {
      kindOf<api::PodGroup>(
          {.shortNames = {"pg"}, .role = Role::Gang, .annotations = {"pod-group.scheduling.sigs.k8s.io"}}),
      kindOf<api::KoordinatorPodGroup>(
          {.shortNames = {"pg"}, .role = Role::Gang, .annotations = {"gang.scheduling.koordinator.sh/"}}),
      kindOf<api::Workload>(),
      kindOf<api::NativePodGroup>({.role = Role::Gang}),
  };
}

}  // namespace ksched::load
