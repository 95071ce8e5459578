#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "api/object.h"
#include "doc/tree.h"

namespace ksched::load {

class Schema;

// How one kind is read and written: by a list of fields (kind_of.h), or by hand.
struct KindEntry {
  const api::Kind* kind = nullptr;
  // Other API groups that serve the same objects, as events.k8s.io does.
  std::vector<std::string_view> otherGroups;

  std::shared_ptr<api::Object> (*make)() = nullptr;
  const Schema& (*schema)() = nullptr;

  // For a document with rules of its own. It needs no metadata, cannot be patched, and any InputError stops the load.
  std::shared_ptr<api::Object> (*fromTree)(const doc::Tree& document) = nullptr;
  doc::Tree (*toTree)(const api::Object& object) = nullptr;  // the whole document; may be missing
};

using Kinds = std::vector<KindEntry>;

const Kinds& allKinds();
// By group and name; null for a kind that we do not read.
const KindEntry* findKind(std::string_view apiVersion, std::string_view name);
const KindEntry& entryOf(const api::Kind& kind);

// The kind of ours that a name differs from only in case, in being the plural, or in its built-in group; or null.
const api::Kind* kindNamedLike(std::string_view apiVersion, std::string_view name);

// The kinds that we read and an API server can have.
std::vector<const api::Kind*> servedKinds();
// As kubectl takes it: "pods", "deployments.apps".
std::string qualifiedResource(const api::Kind& kind);

// The parts of the table, each in the file of its field lists.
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

}  // namespace ksched::load
