#include "load/distinct_objects.h"

#include <bit>
#include <utility>

namespace ksched::load {

DistinctObjects::DistinctObjects(std::size_t most) : slots_(std::bit_ceil(2 * most + 1)) { objects_.reserve(most); }

void DistinctObjects::add(api::ObjectPtr object) {
  const std::size_t position = positionFor(*object);
  api::ObjectPtr& held = objects_[position];
  if (held && held->stored != object->stored) {
    if (object->stored) held.swap(object);
    replaced_[position] = held;
  }
  held = std::move(object);
}

void DistinctObjects::addAll(const api::Snapshot& snapshot) {
  for (const api::ObjectPtr& object : snapshot.objects) add(object);
  for (const api::ObjectPtr& stored : snapshot.replaced) add(stored);
}

void DistinctObjects::moveInto(api::Snapshot& snapshot) && {
  snapshot.objects = std::move(objects_);
  snapshot.replaced.clear();
  for (auto& [position, stored] : replaced_) snapshot.replaced.push_back(std::move(stored));
}

std::size_t DistinctObjects::positionFor(const api::Object& object) {
  const auto hash = static_cast<std::uint32_t>(std::hash<api::NamespacedName>()(object.key()));
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash & mask;
  for (; slots_[at].number != 0; at = (at + 1) & mask) {
    if (slots_[at].hash != hash) continue;
    const std::size_t position = slots_[at].number - 1;
    if (objects_[position]->key() == object.key() && &objects_[position]->kind() == &object.kind()) return position;
  }
  objects_.emplace_back();
  slots_[at] = {hash, static_cast<std::uint32_t>(objects_.size())};
  return objects_.size() - 1;
}

}  // namespace ksched::load
