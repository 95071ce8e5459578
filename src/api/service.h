#pragma once

#include "api/object.h"

namespace ksched::api {

struct Service : ObjectOf<Service> {
  static constexpr Kind kKind{"v1", "Service", "services", true};

  struct Spec {
    Labels selector;
  } spec;
};

}  // namespace ksched::api
