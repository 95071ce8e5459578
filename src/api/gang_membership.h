#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "api/pod.h"

namespace ksched::api {

// The ways in which a pod joins a gang. A scheduler reads one or two of them and ignores the rest.
enum class Dialect : std::uint8_t {
  SchedulerPlugins,
  Koordinator,
  Workload,  // spec.workloadRef
  Native,    // spec.schedulingGroup
  // No plugin of kube-scheduler reads these. The first two have actors of their own.
  Volcano,
  Kueue,
  YuniKorn,
};
constexpr std::array<std::string_view, 7> namesOf(Dialect) {
  return {"scheduler-plugins", "Koordinator", "the Workload API", "Kubernetes", "Volcano", "Kueue", "YuniKorn"};
}
inline constexpr std::array kDialects{Dialect::SchedulerPlugins, Dialect::Koordinator, Dialect::Workload,
                                      Dialect::Native,           Dialect::Volcano,     Dialect::Kueue,
                                      Dialect::YuniKorn};
constexpr bool isModelled(Dialect dialect) { return dialect < Dialect::Volcano; }

inline const Symbol kPodGroupLabel{"scheduling.x-k8s.io/pod-group"};
inline const Symbol kKoordinatorPodGroupLabel{"pod-group.scheduling.sigs.k8s.io"};
inline const Symbol kLightweightNameLabel{"pod-group.scheduling.sigs.k8s.io/name"};
inline const Symbol kGangNameAnnotation{"gang.scheduling.koordinator.sh/name"};

// The name, in the pod's namespace, of its gang in that dialect; empty if it has none. In the Workload API it is
// WORKLOAD/PODGROUP[/REPLICAKEY].
Symbol gangName(const Pod& pod, Dialect dialect);

// Whether two pods ask the same of a node, as the replicas of one role do.
bool interchangeable(const Pod& a, const Pod& b);

}  // namespace ksched::api
