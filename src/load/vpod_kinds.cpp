#include "api/config_map.h"
#include "api/vpod.h"
#include "load/kind_of.h"
#include "load/vpod_policy.h"

namespace ksched::load {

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

Fields<api::ConfigMap> fieldsOf(Of<api::ConfigMap>) {
  using T = api::ConfigMap;
  return {{"data.predicates", &T::data, &T::Data::predicates}, {"data.priorities", &T::data, &T::Data::priorities}};
}

void addVPodKinds(Kinds& kinds) {
  kinds.push_back(kindOf<api::VPod>());
  kinds.push_back(kindOf<api::KafkaSource>());
  kinds.push_back(kindOf<api::ConsumerGroup>());
  kinds.push_back(kindOf<api::VPodScheduler>());
  kinds.push_back(kindOf<api::ConfigMap>());
}

}  // namespace ksched::load
