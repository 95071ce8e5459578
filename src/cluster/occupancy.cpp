#include "cluster/occupancy.h"

#include <algorithm>
#include <cassert>

#include "api/well_known.h"

namespace ksched {

Footprint::Footprint(const api::Pod& pod, const release::Release& release)
    : requests(api::podRequests(pod, release, {.useStatus = true})), ports(api::hostPorts(pod, release)) {
  requests.pods = 1;
  const api::ResourceList scored = api::scoredUsage(pod, release);
  scoredCpu = scored.get(api::kCpu).milliValue();
  scoredMemory = scored.get(api::kMemory).value();
}

void Occupancy::add(Resident pod, const Footprint& footprint) {
  requested.add(footprint.requests, 1);
  scoredCpu = wrappingAdd(scoredCpu, footprint.scoredCpu);
  scoredMemory = wrappingAdd(scoredMemory, footprint.scoredMemory);
  lowestPriority = std::min(lowestPriority, pod.priority);
  pods.push_back(pod);
  for (const api::HostPort& port : footprint.ports) ports.push_back(port);
}

void Occupancy::remove(PodId pod, const Footprint& footprint) {
  subtract(pod, footprint);
  for (const api::HostPort& port : footprint.ports) {
    const auto held = std::find(ports.begin(), ports.end(), port);
    assert(held != ports.end());
    ports.erase(held);
  }
}

void Occupancy::removeAndFreePorts(PodId pod, const Footprint& footprint) {
  subtract(pod, footprint);
  for (const api::HostPort& port : footprint.ports) std::erase(ports, port);
}

void Occupancy::subtract(PodId pod, const Footprint& footprint) {
  requested.add(footprint.requests, -1);
  scoredCpu = wrappingSubtract(scoredCpu, footprint.scoredCpu);
  scoredMemory = wrappingSubtract(scoredMemory, footprint.scoredMemory);
  // A dry run mostly takes back the pod that it has just added.
  const auto leaving =
      std::find_if(pods.rbegin(), pods.rend(), [pod](Resident resident) { return resident.id == pod; });
  if (leaving == pods.rend()) return;
  const std::int32_t priority = leaving->priority;
  pods.erase(std::next(leaving).base());
  if (priority > lowestPriority) return;
  lowestPriority = INT32_MAX;
  for (auto other = pods.begin(); other != pods.end() && lowestPriority != priority; ++other)
    lowestPriority = std::min(lowestPriority, other->priority);
}

}  // namespace ksched
