#include "apiserver/store.h"

#include <memory>
#include <utility>

namespace ksched::apiserver {

api::ObjectPtr Store::get(const api::Kind& kind, api::NamespacedName key) const {
  if (const auto ofKind = latest_.find(&kind); ofKind != latest_.end()) {
    if (const auto found = ofKind->second.find(key); found != ofKind->second.end())
      return writes_[found->second].object;
  }
  return below_(kind, key);
}

void Store::write(Write change) {
  latest_[change.kind][change.key] = writes_.size();
  writes_.push_back(std::move(change));
}

void Store::put(const api::ObjectPtr& object) { write({&object->kind(), object->key(), object}); }

void Store::remove(const api::Object& object) { write({&object.kind(), object.key(), nullptr}); }

std::vector<api::ObjectPtr> Store::appliedTo(const std::vector<api::ObjectPtr>& objects) const {
  std::vector<api::ObjectPtr> result;
  result.reserve(objects.size() + writes_.size());
  for (const api::ObjectPtr& object : objects) {
    const auto ofKind = latest_.find(&object->kind());
    if (ofKind == latest_.end() || !ofKind->second.contains(object->key())) result.push_back(object);
  }
  for (std::size_t i = 0; i < writes_.size(); ++i) {
    const Write& one = writes_[i];
    if (one.object && latest_.at(one.kind).at(one.key) == i) result.push_back(one.object);
  }
  return result;
}

std::vector<Write> Store::takeWrites() {
  latest_.clear();
  return std::exchange(writes_, {});
}

Lookup lookupIn(const std::vector<api::ObjectPtr>& objects) {
  using Shelves = std::unordered_map<const api::Kind*, std::unordered_map<api::NamespacedName, api::ObjectPtr>>;
  const auto shelves = std::make_shared<Shelves>();
  const auto all = std::make_shared<const std::vector<api::ObjectPtr>>(objects);
  return [shelves, all](const api::Kind& kind, api::NamespacedName key) {
    // A kind is indexed when it is first asked for: most runs never ask for a pod.
    const auto [entry, isNew] = shelves->try_emplace(&kind);
    auto& shelf = entry->second;
    for (std::size_t i = 0; isNew && i < all->size(); ++i) {
      if (const api::ObjectPtr& object = (*all)[i]; &object->kind() == &kind) shelf[object->key()] = object;
    }
    const auto found = shelf.find(key);
    return found != shelf.end() ? found->second : nullptr;
  };
}

}  // namespace ksched::apiserver
