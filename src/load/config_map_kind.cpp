#include <algorithm>
#include <vector>

#include "api/config_map.h"
#include "base/lists.h"
#include "load/kind_of.h"

namespace ksched::load {
namespace {

// An empty name stands for any.
bool isKeptKey(std::string_view name, std::string_view key) {
  return std::ranges::any_of(allKinds(), [&](const KindEntry& row) {
    const ConfigMapUse& use = row.configMaps;
    return contains(use.keys, key) && (name.empty() || use.anyName || contains(use.names, name));
  });
}

void readConfigMapData(Decoder& from, api::ConfigMap& configMap) {
  if (from.in.isNull()) configMap.data = {};
  if (from.in.isNull()) return;
  from.in.fields([&](std::string_view key) {
    if (!isKeptKey("", key)) return;
    if (from.in.isNull()) return configMap.data.erase(Symbol(key));
    configMap.data[Symbol(key)] = Symbol(from.in.string());
  });
}

doc::Tree configMapDataTree(const api::ConfigMap& configMap) {
  return configMap.data.empty() ? doc::Tree() : treeOf(configMap.data);
}

// kubectl prints `data` before the name.
void dropKeysOfOtherConfigMaps(Decoder& /*from*/, api::ConfigMap& configMap) {
  for (const auto& [key, text] : api::SymbolMap<Symbol>(configMap.data)) {
    if (!isKeptKey(configMap.metadata.name.text(), key.text())) configMap.data.erase(key);
  }
}

}  // namespace

Fields<api::ConfigMap> fieldsOf(Of<api::ConfigMap>) {
  return Fields<api::ConfigMap>{{"data", readConfigMapData, configMapDataTree}}.afterRead(dropKeysOfOtherConfigMaps);
}

Kinds configMapKinds() { return {kindOf<api::ConfigMap>({.ifMalformed = IfMalformed::Warn})}; }

}  // namespace ksched::load
