#include "load/snapshot_info.h"

#include <array>

#include "base/lists.h"
#include "load/kind_of.h"
#include "load/objects.h"

namespace ksched::load {

struct SnapshotInfo : api::ObjectOf<SnapshotInfo> {
  static constexpr api::Kind kKind{api::kOwnApiVersion, "SnapshotInfo", "", false};

  std::string serverVersion;
  api::Snapshot::PinnedVersion pinned;
  std::vector<Symbol> listed;
  std::vector<Symbol> cutShort;
  std::vector<std::string> omissions;
  bool digests = false;
};

Fields<SnapshotInfo> fieldsOf(Of<SnapshotInfo>) {
  using T = SnapshotInfo;
  using Pinned = api::Snapshot::PinnedVersion;
  return Fields<T>{{"serverVersion", &T::serverVersion},
                   {"kubeVersion", &T::pinned, &Pinned::version},
                   {"versionFrom", &T::pinned, &Pinned::from},
                   {"listed", &T::listed},
                   {"cutShort", &T::cutShort},
                   {"omissions", &T::omissions},
                   {"digests", &T::digests}}
      .afterRead([](Decoder& from, T& info) {
        constexpr std::array<std::string_view, 3> kSources{"flag", "scheduler", "kubelets"};
        if (info.pinned.version.empty() || contains(kSources, info.pinned.from)) return;
        from.in.fail(concat("kubeVersion needs a versionFrom, which is one of ", join(kSources, ", ")));
      });
}

Kinds snapshotInfoKinds() { return {kindOf<SnapshotInfo>({.annotations = {"kschedctl/"}})}; }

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
  info.pinned = snapshot.pinned;
  info.listed = resourcesOf(snapshot.listedKinds);
  info.cutShort = resourcesOf(snapshot.cutKinds);
  info.omissions = snapshot.omissions;
  info.digests = !snapshot.lacksDigests;
  return encodeObject(info);
}

void absorbSnapshotInfo(api::Snapshot& snapshot) {
  for (const SnapshotInfo* info : snapshot.all<SnapshotInfo>()) {
    if (snapshot.serverVersion.empty()) snapshot.serverVersion = info->serverVersion;
    if (!info->pinned.version.empty()) snapshot.pinned = info->pinned;
    snapshot.lacksDigests = snapshot.lacksDigests || !info->digests;
    addKindsOf(info->listed, snapshot.listedKinds);
    addKindsOf(info->cutShort, snapshot.cutKinds);
    for (const std::string& omission : info->omissions) addOnce(snapshot.omissions, omission);
  }
  std::erase_if(snapshot.objects,
                [](const api::ObjectPtr& object) { return api::as<SnapshotInfo>(object) != nullptr; });
}

}  // namespace ksched::load
