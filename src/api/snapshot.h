#pragma once

#include <string>
#include <vector>

#include "api/object.h"
#include "base/warning.h"

namespace ksched::api {

// Everything that was read, before admission. No two objects share kind, namespace and name.
struct Snapshot {
  std::vector<ObjectPtr> objects;   // in the order read
  std::vector<ObjectPtr> replaced;  // stored objects whose place a manifest took
  std::string serverVersion;        // empty unless the input shows it
  Warnings warnings;

  template <class T>
  std::vector<const T*> all() const {
    std::vector<const T*> found;
    for (const ObjectPtr& object : objects) {
      if (const T* typed = as<T>(object)) found.push_back(typed);
    }
    return found;
  }
};

}  // namespace ksched::api
