#pragma once

#include <vector>

#include "api/object.h"

namespace ksched::load {

struct Options {
  Symbol defaultNamespace;  // for objects that name none; "default" if empty
  bool recursive = false;   // read the folders in folders too
  // If not empty, objects of other kinds are passed over.
  std::vector<const api::Kind*> onlyKinds;
};

}  // namespace ksched::load
