#include "load/snapshot_info.h"

#include "base/lists.h"
#include "load/kind_of.h"
#include "load/objects.h"

namespace ksched::load {

struct SnapshotInfo : api::ObjectOf<SnapshotInfo> {
  static constexpr api::Kind kKind{"kschedctl/v1", "SnapshotInfo", "", false};

  std::string serverVersion;
  std::vector<Symbol> listed;
  std::vector<Symbol> cutShort;
};

Fields<SnapshotInfo> fieldsOf(Of<SnapshotInfo>) {
  using T = SnapshotInfo;
  return {{"serverVersion", &T::serverVersion}, {"listed", &T::listed}, {"cutShort", &T::cutShort}};
}

void addSnapshotInfoKind(Kinds& kinds) { kinds.push_back(kindOf<SnapshotInfo>()); }

namespace {

std::vector<Symbol> resourcesOf(const std::vector<const api::Kind*>& kinds) {
  std::vector<Symbol> resources;
  for (const api::Kind* kind : servedKinds()) {
    if (contains(kinds, kind)) resources.emplace_back(qualifiedResource(*kind));
  }
  return resources;
}

void addKindsOf(const std::vector<Symbol>& resources, std::vector<const api::Kind*>& kinds) {
  for (const api::Kind* kind : servedKinds()) {
    if (contains(resources, Symbol(qualifiedResource(*kind)))) kinds.push_back(kind);
  }
}

}  // namespace

doc::Tree snapshotInfoOf(const api::Snapshot& snapshot) {
  SnapshotInfo info;
  info.metadata.name = Symbol("cluster");
  info.stored = false;
  info.serverVersion = snapshot.serverVersion;
  info.listed = resourcesOf(snapshot.listedKinds);
  info.cutShort = resourcesOf(snapshot.cutKinds);
  return encodeObject(info);
}

void absorbSnapshotInfo(api::Snapshot& snapshot) {
  for (const SnapshotInfo* info : snapshot.all<SnapshotInfo>()) {
    if (snapshot.serverVersion.empty()) snapshot.serverVersion = info->serverVersion;
    addKindsOf(info->listed, snapshot.listedKinds);
    addKindsOf(info->cutShort, snapshot.cutKinds);
  }
  std::erase_if(snapshot.objects,
                [](const api::ObjectPtr& object) { return api::as<SnapshotInfo>(object) != nullptr; });
}

}  // namespace ksched::load
