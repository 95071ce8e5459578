#include "cluster/image_index.h"

namespace ksched {

void ImageIndex::update(const Delta& change) {
  if (!change.node) return;
  const auto imagesOf = [](const api::ObjectPtr& node) {
    return node ? api::as<api::Node>(node)->status.images : SharedList<api::ContainerImage>();
  };
  if (imagesOf(change.before) != imagesOf(change.after)) built_ = false;
}

const ImageIndex::Image* ImageIndex::find(Symbol name) const {
  if (!std::exchange(built_, true)) {
    images_.clear();
    cluster_.allNodes().forEach([this](NodeId node) {
      for (const api::ContainerImage& reported : cluster_.node(node).status.images) {
        for (const Symbol alias : reported.names) {
          Image& image = images_.try_emplace(alias, Image{reported.sizeBytes}).first->second;
          if (image.nodes.empty() || image.nodes.back() != node) image.nodes.push_back(node);
        }
      }
    });
  }
  const auto entry = images_.find(name);
  return entry != images_.end() ? &entry->second : nullptr;
}

}  // namespace ksched
