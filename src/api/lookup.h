#pragma once

#include <functional>
#include <vector>

#include "api/object.h"

namespace ksched::api {

// Finds an object; null if there is none.
using Lookup = std::function<ObjectPtr(const Kind&, NamespacedName)>;

// It keeps the objects alive. For one thread.
Lookup lookupIn(std::vector<ObjectPtr> objects);

}  // namespace ksched::api
