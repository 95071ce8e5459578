#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "api/object.h"

namespace ksched::apiserver {

// An object that was written, or removed if `object` is null.
struct Write {
  const api::Kind* kind;
  api::NamespacedName key;
  api::ObjectPtr object;
};

// Finds an object as it is now; null if there is none.
using Lookup = std::function<api::ObjectPtr(const api::Kind&, api::NamespacedName)>;

// Objects held elsewhere, with our own writes on top.
class Store {
 public:
  explicit Store(Lookup below) : below_(std::move(below)) {}

  api::ObjectPtr get(const api::Kind& kind, api::NamespacedName key) const;
  // Valid until that object is written.
  template <class T>
  const T* find(api::NamespacedName key) const {
    return api::as<T>(get(T::kKind, key));
  }

  void put(const api::ObjectPtr& object);
  template <class T>
  void putCopy(T object) {
    put(std::make_shared<T>(std::move(object)));
  }
  void remove(const api::Object& object);

  // `objects`, which are those below, as the writes leave them.
  std::vector<api::ObjectPtr> appliedTo(const std::vector<api::ObjectPtr>& objects) const;
  // Hands the writes over, in order. From now on `below` must show them.
  std::vector<Write> takeWrites();
  void readFrom(Lookup below) { below_ = std::move(below); }

 private:
  void write(Write change);

  Lookup below_;
  std::vector<Write> writes_;
  std::unordered_map<const api::Kind*, std::unordered_map<api::NamespacedName, std::size_t>> latest_;
};

// It keeps the objects alive.
Lookup lookupIn(const std::vector<api::ObjectPtr>& objects);

}  // namespace ksched::apiserver
