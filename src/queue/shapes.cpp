#include "queue/shapes.h"

#include <algorithm>

#include "api/pod.h"
#include "base/hash.h"

namespace ksched::queue {
namespace {

// Bounds the search where many different pods share a hash.
constexpr std::size_t kExamplesPerHash = 8;

}  // namespace

ShapeId Shapes::of(const Cluster& cluster, PodId pod) {
  const api::Pod& object = cluster.pod(pod);
  const Resources& requests = cluster.footprint(pod).requests;
  std::uint64_t hash = mix(api::hashOf(object.labels()), object.metadata.ns.hash());
  hash = mix(mix(hash, static_cast<std::uint64_t>(requests.cpu)), static_cast<std::uint64_t>(requests.memory));
  if (api::hasClaimsOfItsOwn(object)) hash = mix(hash, object.metadata.name.hash());

  std::vector<Example>& examples = examples_[hash];
  for (const Example& example : examples) {
    if (api::areReplicas(*example.pod, object)) return example.shape;
  }
  if (examples.size() == kExamplesPerHash) examples.erase(examples.begin());
  examples.push_back({cluster.podPtr(pod), ShapeId(count_++)});
  return examples.back().shape;
}

}  // namespace ksched::queue
