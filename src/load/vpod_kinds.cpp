#include "api/vpod.h"
#include "api/workloads.h"
#include "load/kind_of.h"
#include "load/read_object.h"
#include "load/vpod_policy.h"

namespace ksched::load {
namespace {

// Knative's controller gets the capacity of a dispatcher pod from its environment.
void notePodCapacity(doc::Reader& in, api::Object& deployment) {
  peekItems(in, {"spec", "template", "spec", "containers"}, [&] {
    peekItems(in, {"env"}, [&] {
      if (peekString(in, "name") != "POD_CAPACITY") return;
      const std::string_view value = peekString(in, "value");
      if (!parseInteger(value)) return;
      deployment.metadata.annotations.edit()[Symbol(api::kPodCapacityAnnotation)] = Symbol(value);
    });
  });
}

}  // namespace

Fields<api::VPodPlacement> fieldsOf(Of<api::VPodPlacement>) {
  using T = api::VPodPlacement;
  return {{"podName", &T::podName}, {"vreplicas", &T::vreplicas}};
}

Fields<api::VPodStatus> fieldsOf(Of<api::VPodStatus>) { return {{"placements", &api::VPodStatus::placements}}; }

Fields<api::VPod::Spec> fieldsOf(Of<api::VPod::Spec>) {
  return Fields<api::VPod::Spec>{{"vreplicas", &api::VPod::Spec::vreplicas}}.strict();
}

Fields<api::VPod> fieldsOf(Of<api::VPod>) { return {{"spec", &api::VPod::spec}, {"status", &api::VPod::status}}; }

Fields<api::KafkaSource> fieldsOf(Of<api::KafkaSource>) {
  using T = api::KafkaSource;
  return {{"spec.consumers", &T::spec, &T::Spec::consumers},
          {"status.maxAllowedVReplicas", &T::status, &T::Status::maxAllowedVReplicas},
          {"status.placements", &T::status, &T::Status::placements}};
}

Fields<api::ConsumerGroup> fieldsOf(Of<api::ConsumerGroup>) {
  using T = api::ConsumerGroup;
  return {{"spec.replicas", &T::spec, &T::Spec::replicas}, {"status", &T::status}};
}

Fields<api::VPodPolicy> fieldsOf(Of<api::VPodPolicy>) {
  using T = api::VPodPolicy;
  return {{"configMap", &T::configMap}, {"predicates", &T::predicates}, {"priorities", &T::priorities}};
}

Fields<api::VPodScheduler::Spec> fieldsOf(Of<api::VPodScheduler::Spec>) {
  using T = api::VPodScheduler::Spec;
  return Fields<T>{{"statefulSet", &T::statefulSet},
                   {"podCapacity", &T::podCapacity},
                   {"algorithm", &T::algorithm},
                   {"vpodKind", &T::vpodKind},
                   {"minReplicas", &T::minReplicas},
                   {"restarted", &T::restarted},
                   {"schedulerPolicy", &T::schedulerPolicy},
                   {"deschedulerPolicy", &T::deschedulerPolicy}}
      .strict();
}

Fields<api::VPodScheduler> fieldsOf(Of<api::VPodScheduler>) { return {{"spec", &api::VPodScheduler::spec}}; }

Kinds vpodKinds() {
  constexpr std::string_view kWords =
      "config kafka descheduler source broker channel dispatcher kafkasource kafkachannel trigger mt adapter "
      "controller manager "
      // Of a policy.
      "Name name Args args Weight weight MaxSkew maxSkew NumPartitions numPartitions PodFitsResources "
      "NoMaxResourceCount EvenPodSpread LowestOrdinalPriority AvailabilityNodePriority AvailabilityZonePriority "
      "RemoveWithHighestOrdinalPriority RemoveWithEvenPodSpreadPriority RemoveWithAvailabilityNodePriority "
      "RemoveWithAvailabilityZonePriority null";
  const ConfigMapUse policies{
      .names = {"config-kafka-scheduler", "config-kafka-descheduler", "config-scheduler", "config-descheduler"},
      .keys = {"predicates", "priorities"},
      .anyName = true};
  return {
      kindOf<api::VPod>({.role = Role::VPod, .words = kWords}),
      kindOf<api::KafkaSource>(
          {.role = Role::VPod, .annotations = {"eventing.knative.dev/"}, .configMaps = policies, .words = kWords}),
      kindOf<api::ConsumerGroup>({.role = Role::VPod, .configMaps = policies, .words = kWords}),
      kindOf<api::VPodScheduler>({.notes = {{&api::Deployment::kKind, notePodCapacity}}, .words = kWords}),
  };
}

}  // namespace ksched::load
