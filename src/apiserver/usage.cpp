#include "apiserver/usage.h"

#include "api/pod_requests.h"
#include "apiserver/containers.h"

namespace ksched::apiserver {

api::ResourceRequirements totalsOf(const api::Pod& pod, const release::Release& release) {
  // Limits add up as requests do, except that overhead is added only to a limit that exists.
  api::Pod limited;
  limited.spec.containers = pod.spec.containers;
  limited.spec.initContainers = pod.spec.initContainers;
  limited.spec.resources = api::ResourceRequirements{.requests = pod.spec.resources->limits};
  editContainers(limited.spec, [](api::Container& one) { one.resources.requests = one.resources.limits; });
  api::ResourceList limits = api::podRequests(limited, release);
  for (const auto& [name, amount] : *pod.spec.overhead) {
    if (!limits.get(name).isZero()) limits[name] += amount;
  }
  return {api::podRequests(pod, release), limits};
}

api::ResourceRequirements containerTotals(const api::PodSpec& spec, const release::Release& release) {
  api::Pod bare;
  bare.spec.containers = spec.containers;
  bare.spec.initContainers = spec.initContainers;
  return totalsOf(bare, release);
}

}  // namespace ksched::apiserver
