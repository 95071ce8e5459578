#include "plugins/images/image_locality.h"

#include <algorithm>

#include "cluster/image_index.h"
#include "framework/cycle.h"
#include "release/behaviour.h"

namespace ksched::plugins {
namespace {

Symbol withTag(Symbol image) {
  const std::size_t last = image.text().find_last_of(":/");
  return last != std::string_view::npos && image.text()[last] == ':' ? image : Symbol(concat(image, ":latest"));
}

}  // namespace

Scored ImageLocality::score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const {
  using release::Behaviour;
  constexpr std::int64_t kFloor = 23L << 20, kCeilingPerImage = 1000L << 20;

  bool anyPresent = false;
  const auto addImage = [&](Symbol reference) {
    const ImageIndex::Image* image = cycle.cluster.index<ImageIndex>().find(withTag(reference));
    if (image == nullptr) return;
    anyPresent = true;
    // A rare image counts for less, so that its few nodes do not draw every pod.
    const double share = static_cast<double>(image->nodes.size()) / static_cast<double>(cycle.cluster.nodeCount());
    const auto worth = static_cast<std::int64_t>(std::clamp(static_cast<double>(image->size) * share, -1e18, 1e18));
    NodeSet holders;  // filled from the highest id, so that it grows once
    for (auto node = image->nodes.rbegin(); node != image->nodes.rend(); ++node) holders.insert(*node);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (holders.contains(nodes[i])) scores[i] = wrappingAdd(scores[i], worth);
    }
  };

  const api::PodSpec& spec = cycle.pod.spec;
  auto images = static_cast<std::int64_t>(spec.containers.size());
  for (const api::Container& container : spec.containers) addImage(container.image);
  if (cycle.release.has(Behaviour::InitContainerImagesScore)) {
    images += static_cast<std::int64_t>(spec.initContainers.size());
    for (const api::Container& container : spec.initContainers) addImage(container.image);
  }
  for (const api::Volume& volume : spec.volumes) {
    if (volume.imageReference.empty() || !cycle.release.has(Behaviour::ImageVolumesScore)) continue;
    addImage(volume.imageReference);
    if (cycle.release.has(Behaviour::ImageVolumesRaiseThreshold)) ++images;
  }
  if (!anyPresent) return {};

  const std::int64_t ceiling = kCeilingPerImage * std::max<std::int64_t>(images, 1);
  for (std::int64_t& score : scores) {
    score = kMaxNodeScore * (std::clamp(score, kFloor, ceiling) - kFloor) / (ceiling - kFloor);
  }
  return {};
}

}  // namespace ksched::plugins
