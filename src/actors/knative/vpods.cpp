#include "actors/knative/vpods.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/phrases.h"
#include "base/text.h"

namespace ksched::knative {
namespace {

struct Dispatcher {
  std::string_view statefulSet;
  std::string_view ownerKind;
};

constexpr std::array<Dispatcher, 3> kDispatchers{{{"kafka-source-dispatcher", "kafkasource"},
                                                  {"kafka-broker-dispatcher", "trigger"},
                                                  {"kafka-channel-dispatcher", "kafkachannel"}}};

std::int64_t checkedCount(const api::Object& object, std::string_view field, std::int64_t count) {
  if (count >= 0 && count <= kMaxVReplicas) return count;
  throw api::badField(object, field, concat(count, " is not from 0 to ", withCommas(kMaxVReplicas)));
}

std::int64_t wantedBy(const api::VPod& vpod) {
  if (!vpod.spec.vreplicas) throw api::badField(vpod, "spec.vreplicas", "is required");
  return checkedCount(vpod, "spec.vreplicas", *vpod.spec.vreplicas);
}

std::int64_t wantedBy(const api::ConsumerGroup& group) {
  return checkedCount(group, "spec.replicas", group.spec.replicas.value_or(1));
}

std::int64_t wantedBy(const api::KafkaSource& source) {
  if (!source.spec.consumers) return 1;
  const std::optional<std::int32_t> cap = source.status.maxAllowedVReplicas;
  if (cap && *cap < *source.spec.consumers) return checkedCount(source, "status.maxAllowedVReplicas", *cap);
  return checkedCount(source, "spec.consumers", *source.spec.consumers);
}

Placements placementsOf(const api::Object& object, const api::VPodStatus& status) {
  Placements placements;
  for (const api::VPodPlacement& entry : status.placements) {
    const std::string field = concat("status.placements[", placements.size(), ']');
    const std::string_view name = entry.podName.text();
    const std::optional<std::int64_t> ordinal = parseInteger(name.substr(name.rfind('-') + 1));
    if (!ordinal || *ordinal > std::numeric_limits<std::int32_t>::max()) {
      throw api::badField(object, field + ".podName", concat(goQuoted(name), " does not end in an ordinal"));
    }
    placements.push_back(
        {entry.podName, static_cast<Ordinal>(*ordinal), checkedCount(object, field + ".vreplicas", entry.vreplicas)});
  }
  return placements;
}

template <class T>
std::vector<VPod> listKind(const Cluster& cluster, Symbol onlyOfDispatcher = {}) {
  std::vector<VPod> vpods;
  for (const T* object : cluster.all<T>()) {
    if (!onlyOfDispatcher.empty() && dispatcherOf(*object) != onlyOfDispatcher) continue;
    vpods.push_back({object, wantedBy(*object), placementsOf(*object, object->status)});
  }
  std::sort(vpods.begin(), vpods.end(), [](const VPod& a, const VPod& b) { return api::ByKey()(a.key(), b.key()); });
  return vpods;
}

}  // namespace

std::int64_t total(const Placements& placements) {
  std::int64_t sum = 0;
  for (const Placement& placement : placements) sum += placement.count;
  return sum;
}

void sortByOrdinal(Placements& placements) {
  std::stable_sort(placements.begin(), placements.end(),
                   [](const Placement& a, const Placement& b) { return a.ordinal < b.ordinal; });
}

api::VPodKind defaultKind(const Cluster& cluster) {
  if (!cluster.all<api::VPod>().empty()) return api::VPodKind::VPod;
  return cluster.all<api::ConsumerGroup>().empty() ? api::VPodKind::KafkaSource : api::VPodKind::ConsumerGroup;
}

Symbol dispatcherOf(const api::Object& object) {
  static const Symbol kOwnerKindLabel{"kafka.eventing.knative.dev/metadata.kind"};
  if (api::as<api::ConsumerGroup>(&object) == nullptr) return {};
  for (const Dispatcher& dispatcher : kDispatchers) {
    if (object.labels().get(kOwnerKindLabel) == dispatcher.ownerKind) return Symbol(dispatcher.statefulSet);
  }
  return {};
}

std::vector<VPod> listVPods(const Cluster& cluster, api::VPodKind kind, Symbol statefulSet) {
  if (kind == api::VPodKind::VPod) return listKind<api::VPod>(cluster);
  if (kind == api::VPodKind::KafkaSource) return listKind<api::KafkaSource>(cluster);
  const bool isDispatcher = std::any_of(kDispatchers.begin(), kDispatchers.end(),
                                        [&](const Dispatcher& known) { return statefulSet == known.statefulSet; });
  return listKind<api::ConsumerGroup>(cluster, isDispatcher ? statefulSet : Symbol());
}

std::string_view statefulSetOf(const Placement& placement) {
  const std::string_view name = placement.pod.text();
  return name.substr(0, name.rfind('-'));
}

}  // namespace ksched::knative
