#pragma once

#include <cassert>
#include <cstddef>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "api/object.h"
#include "cluster/ids.h"

namespace ksched {

// Creates the object, or replaces the one of its kind and key. A bind is a Put of the pod with its nodeName set.
struct Put {
  api::ObjectPtr object;
};

// Does nothing if there is no such object.
struct Remove {
  const api::Kind* kind;
  api::NamespacedName key;
};

// Where the next search of a large cluster begins.
struct SetSearchStart {
  std::size_t position;
};

using Edit = std::variant<Put, Remove, SetSearchStart>;
using Edits = std::vector<Edit>;

// A Put of a copy of `object` that `change` has modified.
template <class T, class Modify>
Put edited(const T& object, Modify change) {
  auto copy = std::make_shared<T>(object);
  change(*copy);
  return {std::move(copy)};
}

template <class T>
Put put(T object) {
  return {std::make_shared<T>(std::move(object))};
}

inline Remove removed(const api::Object& object) { return {&object.kind(), object.key()}; }

// What an Edit did. `before` is null for a creation, `after` for a removal, and both if no object changed.
struct Delta {
  api::ObjectPtr before;
  api::ObjectPtr after;
  PodId pod;       // if the object is a Pod
  NodeId node;     // if it is a Node
  NodeId vacated;  // whose Occupancy held `before`

  // The newer of the two.
  const api::Object* object() const { return after ? after.get() : before.get(); }
  template <class T>
  bool is() const {
    return api::as<T>(object()) != nullptr;
  }
};

// The Edit that takes a change back.
inline Edit inverse(const Delta& change) {
  assert(change.object() != nullptr);
  if (change.before) return Put{change.before};
  return removed(*change.after);
}

}  // namespace ksched
