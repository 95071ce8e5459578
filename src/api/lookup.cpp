#include "api/lookup.h"

#include <unordered_map>

namespace ksched::api {

Lookup lookupIn(std::vector<ObjectPtr> objects) {
  using Shelves = std::unordered_map<const Kind*, std::unordered_map<NamespacedName, ObjectPtr>>;
  const auto shelves = std::make_shared<Shelves>();
  const auto all = std::make_shared<const std::vector<ObjectPtr>>(std::move(objects));
  return [shelves, all](const Kind& kind, NamespacedName key) {
    // A kind is indexed when it is first asked for: most runs never ask for a pod.
    const auto [entry, isNew] = shelves->try_emplace(&kind);
    auto& shelf = entry->second;
    for (std::size_t i = 0; isNew && i < all->size(); ++i) {
      if (const ObjectPtr& object = (*all)[i]; &object->kind() == &kind) shelf[object->key()] = object;
    }
    const auto found = shelf.find(key);
    return found != shelf.end() ? found->second : nullptr;
  };
}

}  // namespace ksched::api
