#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "api/gangs.h"
#include "api/object.h"
#include "api/vpod.h"
#include "doc/reader.h"
#include "doc/tree.h"

namespace ksched::api {
struct Pod;
}

// The table of kinds. A row says all that the rest of the program needs to know of a kind, and stands in the file of
// its field list.
namespace ksched::load {

class Schema;

// What a name on the command line can stand for.
enum class Role : std::uint8_t { None, Pod, Workload, Gang, VPod, Queued };

// Whether an object that cannot be read is bad input, or is skipped with a warning.
enum class IfMalformed : std::uint8_t { Stop, Warn, WarnIfStored };

// ConfigMaps that the kind's controller reads. All other keys are passed over, and no other ConfigMap is listed or
// saved.
struct ConfigMapUse {
  std::vector<std::string_view> names;
  std::vector<std::string_view> keys;
  bool anyName = false;  // a setting can name another one, so the keys are read wherever they are
};

// Copies a setting of the kind's controller from a field that we do not keep, such as a container's environment, to an
// annotation under kschedctl/. What it copies is saved, so it takes only settings that it knows.
struct Note {
  const api::Kind* of = nullptr;
  void (*take)(doc::Reader& atDocument, api::Object& decoded) = nullptr;  // may move the cursor
};

// When an input without the kind makes a pod's verdict partial. Each condition that is set must hold.
struct GapRule {
  std::string_view use;  // ends "the input lacks KIND objects, "; empty if there is never a gap
  bool (*forPod)(const api::Pod& pod) = nullptr;
  bool (*shownBy)(const api::Object& object) = nullptr;  // some stored object betrays that the cluster has the kind
  bool onlyIfUnplaced = false;
  // So its absence is a gap only in the dump of a running cluster that another command than ours has made.
  bool oftenHasNone = false;
};

// Another program's output that has no `kind`, known by a key at its top.
struct ForeignDocument {
  std::string_view key;
  std::shared_ptr<api::Object> (*read)(const doc::Tree& document) = nullptr;  // names the object too
};

struct KindEntry {
  const api::Kind* kind = nullptr;
  // Other API groups that serve the same objects, as events.k8s.io does.
  std::vector<std::string_view> otherGroups;
  // The versions that the field list reads, such as "v1beta1"; Decoder::apiVersion tells it which. An object of another
  // version is skipped with a warning. Empty: any.
  std::vector<std::string_view> versions;
  std::vector<std::string_view> shortNames;
  Role role = Role::None;
  IfMalformed ifMalformed = IfMalformed::Stop;
  bool inDump = false;             // of dumpCommand(), which fails on a kind that a cluster lacks
  std::string_view fieldSelector;  // for the live listing
  // The starts of the annotation keys that are kept, on objects of any kind.
  std::vector<std::string_view> annotations;
  ConfigMapUse configMaps;
  std::vector<Note> notes;
  // Parted by spaces: the words that the controller looks for in strings, which --anonymize keeps where the input has
  // the kind, or one of its ConfigMaps. The names of an enum need no mention.
  std::string_view words;
  GapRule gap;
  ForeignDocument foreign;
  // Makes this the row of every custom kind that has none and whose document it accepts, as it must accept what it
  // writes. `kind` is then a placeholder without a resource. It may move the cursor.
  bool (*adopts)(doc::Reader& atDocument) = nullptr;

  // Set by kindOf(), for a kind with a list of fields.
  std::shared_ptr<api::Object> (*make)(const api::Kind& kind) = nullptr;
  const Schema& (*schema)() = nullptr;
  // For a document with rules of its own. It needs no metadata and cannot be patched.
  std::shared_ptr<api::Object> (*fromTree)(const doc::Tree& document) = nullptr;
  doc::Tree (*toTree)(const api::Object& object) = nullptr;  // the whole document; may be missing

  bool readsVersion(std::string_view apiVersion) const;
};

using Kinds = std::vector<KindEntry>;

const Kinds& allKinds();

// By group and name; null for a kind that has no row of its own.
const KindEntry* findKind(std::string_view apiVersion, std::string_view name);
// The row that adopts the document at the cursor, made out to its kind; or null. The cursor stays.
const KindEntry* adoptKind(doc::Reader& in, std::string_view apiVersion, std::string_view name);
const KindEntry& entryOf(const api::Kind& kind);

// The kind of ours that a name differs from only in case, in being the plural, or in its built-in group; or null.
const api::Kind* kindNamedLike(std::string_view apiVersion, std::string_view name);

// The kinds that we read and an API server can have.
std::vector<const api::Kind*> servedKinds();
std::vector<const api::Kind*> kindsInRole(Role role);

// As kubectl takes it: "pods", "deployments.apps".
std::string qualifiedResource(const api::Kind& kind);

// The kubectl command that saves the kinds that matter in most clusters.
std::string dumpCommand();

// The sorted names of the ConfigMaps that bear on a cluster whose server has the kinds that `isServed`. Those of a kind
// that no server has, such as one of our own, always do.
std::vector<std::string> configMapNames(const std::function<bool(const api::Kind&)>& isServed);

// Whether it is a custom resource whose pod templates we know, such as a JobSet.
bool isWellKnownWorkload(const api::Kind& kind);

}  // namespace ksched::load
