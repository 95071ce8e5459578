#include "load/kinds.h"

#include <algorithm>
#include <cassert>

#include "base/lists.h"
#include "base/text.h"

namespace ksched::load {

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

const api::Kind* kindNamedLike(std::string_view apiVersion, std::string_view name) {
  // A group with a dot is someone's own, and may reuse a name, as Knative's Service does.
  if (api::Kind{apiVersion}.group().find('.') != std::string_view::npos) return nullptr;
  for (const KindEntry& entry : allKinds()) {
    if (equalIgnoringCase(entry.kind->name, name) || equalIgnoringCase(entry.kind->resource, name)) return entry.kind;
  }
  return nullptr;
}

std::vector<const api::Kind*> servedKinds() {
  std::vector<const api::Kind*> kinds;
  for (const KindEntry& entry : allKinds()) {
    if (!entry.kind->resource.empty() && entry.kind->group() != "kschedctl") kinds.push_back(entry.kind);
  }
  return kinds;
}

std::string qualifiedResource(const api::Kind& kind) {
  return kind.group().empty() ? std::string(kind.resource) : concat(kind.resource, '.', kind.group());
}

}  // namespace ksched::load
