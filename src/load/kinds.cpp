#include "load/kinds.h"

#include <algorithm>
#include <cassert>

#include "base/lists.h"

namespace ksched::load {

void addCoreKinds(Kinds& kinds);
void addWorkloadKinds(Kinds& kinds);
void addConfigKind(Kinds& kinds);
void addDeviceKinds(Kinds& kinds);
void addEventKind(Kinds& kinds);
void addGangKinds(Kinds& kinds);
void addPolicyKinds(Kinds& kinds);
void addResourceClaimKinds(Kinds& kinds);
void addStorageKinds(Kinds& kinds);
void addSnapshotInfoKind(Kinds& kinds);
void addVPodKinds(Kinds& kinds);

const Kinds& allKinds() {
  static const Kinds all = [] {
    Kinds kinds;
    addCoreKinds(kinds);
    addWorkloadKinds(kinds);
    addConfigKind(kinds);
    addDeviceKinds(kinds);
    addEventKind(kinds);
    addGangKinds(kinds);
    addPolicyKinds(kinds);
    addResourceClaimKinds(kinds);
    addStorageKinds(kinds);
    addSnapshotInfoKind(kinds);
    addVPodKinds(kinds);
    return kinds;
  }();
  return all;
}

const KindEntry* findKind(std::string_view apiVersion, std::string_view name) {
  const std::string_view group = api::Kind{apiVersion}.group();
  for (const KindEntry& entry : allKinds()) {
    const std::vector<std::string_view>& others = entry.otherGroups;
    if (entry.kind->name != name) continue;
    if (entry.kind->group() == group || contains(others, group)) return &entry;
  }
  return nullptr;
}

const KindEntry& entryOf(const api::Kind& kind) {
  const Kinds& kinds = allKinds();
  const auto found = std::find_if(kinds.begin(), kinds.end(), [&](const KindEntry& row) { return row.kind == &kind; });
  assert(found != kinds.end());
  return *found;
}

}  // namespace ksched::load
