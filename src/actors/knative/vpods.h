#pragma once

#include <cstdint>
#include <vector>

#include "actors/knative/fleet.h"
#include "api/vpod.h"
#include "cluster/cluster.h"

namespace ksched::knative {

inline constexpr std::int64_t kMaxVReplicas = 100'000;  // of one vpod

struct Placement {
  Symbol pod;
  Ordinal ordinal = 0;  // the end of the name, which is all that capacity goes by
  std::int64_t count = 0;
};

using Placements = std::vector<Placement>;

std::int64_t total(const Placements& placements);
void sortByOrdinal(Placements& placements);

// A VPod, KafkaSource or ConsumerGroup, as the scheduler sees it.
struct VPod {
  const api::Object* object = nullptr;
  std::int64_t wanted = 0;
  Placements status;

  api::NamespacedName key() const { return object->key(); }
};

// The first kind that the snapshot has.
api::VPodKind defaultKind(const Cluster& cluster);

// The StatefulSet that a ConsumerGroup's label sends it to; empty for any other object.
Symbol dispatcherOf(const api::Object& object);

// The vpods that the scheduler of `statefulSet` lists, by key. With no `statefulSet`, all of the kind.
std::vector<VPod> listVPods(const Cluster& cluster, api::VPodKind kind, Symbol statefulSet);

// "adapter" for "adapter-3".
std::string_view statefulSetOf(const Placement& placement);

}  // namespace ksched::knative
