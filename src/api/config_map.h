#pragma once

#include "api/object.h"

namespace ksched::api {

struct ConfigMap : ObjectOf<ConfigMap> {
  static constexpr Kind kKind{"v1", "ConfigMap", "configmaps", true};

  SymbolMap<Symbol> data;  // only the keys that a row of load/kinds.h asks for
};

}  // namespace ksched::api
