#pragma once

#include "api/object.h"

namespace ksched::api {

struct Namespace : ObjectOf<Namespace> {
  static constexpr Kind kKind{"v1", "Namespace", "namespaces", false};
};

}  // namespace ksched::api
