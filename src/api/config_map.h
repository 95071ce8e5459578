#pragma once

#include <optional>

#include "api/object.h"

namespace ksched::api {

// Only the two keys of a Knative scheduler policy are kept, each as its JSON text.
struct ConfigMap : ObjectOf<ConfigMap> {
  static constexpr Kind kKind{"v1", "ConfigMap", "configmaps", true};

  struct Data {
    std::optional<Symbol> predicates;
    std::optional<Symbol> priorities;
  } data;
};

}  // namespace ksched::api
