#include "queue/shapes.h"

#include <algorithm>

#include "base/hash.h"

namespace ksched::queue {
namespace {

// Bounds the search where many different pods share a hash.
constexpr std::size_t kExamplesPerHash = 8;

// Such claims are found by the pod's name, and owned by its uid.
bool hasClaimsOfItsOwn(const api::Pod& pod) {
  return !pod.spec.resourceClaims.empty() || !pod.status.extendedResourceClaimStatus.resourceClaimName.empty() ||
         std::any_of(pod.spec.volumes.begin(), pod.spec.volumes.end(),
                     [](const api::Volume& volume) { return volume.ephemeral.isSet(); });
}

bool areReplicas(const api::Pod& a, const api::Pod& b) {
  if (&a == &b) return true;
  return a.metadata.ns == b.metadata.ns && a.metadata.labels == b.metadata.labels &&
         a.metadata.annotations == b.metadata.annotations && a.metadata.ownerReferences == b.metadata.ownerReferences &&
         a.stored == b.stored && a.spec == b.spec && !hasClaimsOfItsOwn(a) && !hasClaimsOfItsOwn(b);
}

}  // namespace

ShapeId Shapes::of(const Cluster& cluster, PodId pod) {
  const api::Pod& object = cluster.pod(pod);
  const Resources& requests = cluster.footprint(pod).requests;
  std::uint64_t hash = mix(api::hashOf(object.labels()), object.metadata.ns.hash());
  hash = mix(mix(hash, static_cast<std::uint64_t>(requests.cpu)), static_cast<std::uint64_t>(requests.memory));
  if (hasClaimsOfItsOwn(object)) hash = mix(hash, object.metadata.name.hash());

  std::vector<Example>& examples = examples_[hash];
  for (const Example& example : examples) {
    if (areReplicas(*example.pod, object)) return example.shape;
  }
  if (examples.size() == kExamplesPerHash) examples.erase(examples.begin());
  examples.push_back({cluster.podPtr(pod), ShapeId(count_++)});
  return examples.back().shape;
}

}  // namespace ksched::queue
