#include "load/read_object.h"

#include "api/well_known.h"
#include "base/text.h"
#include "load/schema.h"

namespace ksched::load {

std::string_view peekString(doc::Reader& in, std::string_view key, std::string_view innerKey) {
  const doc::Reader::Mark start = in.mark();
  const bool found = in.seek(key) && (innerKey.empty() || in.seek(innerKey)) && in.type() == doc::Type::String;
  const std::string_view text = found ? in.string() : "";
  in.rewind(start);
  return text;
}

bool hasKey(doc::Reader& in, std::string_view key) {
  const doc::Reader::Mark start = in.mark();
  const bool found = in.seek(key);
  in.rewind(start);
  return found;
}

bool looksStoredAtCursor(doc::Reader& in) {
  const auto has = [&in](std::string_view field) {
    const doc::Reader::Mark start = in.mark();
    const bool found = in.seek("metadata") && in.seek(field) &&
                       (in.type() == doc::Type::String ? !in.string().empty() : in.type() == doc::Type::Number);
    in.rewind(start);
    return found;
  };
  return has("creationTimestamp") || has("resourceVersion") || has("uid");  // in the order that kubectl prints them
}

const KindEntry* resolveKind(doc::Reader& in, TypeMeta type) {
  if (!type.apiVersion.empty()) {
    const KindEntry* own = findKind(type.apiVersion, type.kind);
    return own != nullptr ? own : adoptKind(in, type.apiVersion, type.kind);
  }
  const KindEntry* only = nullptr;
  for (const KindEntry& entry : allKinds()) {
    if (entry.kind->name != type.kind) continue;
    // Volcano has a Job too, but a workload that Kubernetes ships needs no group.
    if (only != nullptr && only->role == Role::Workload && only->kind->group().find('.') == std::string_view::npos)
      break;
    if (only != nullptr) in.fail("apiVersion is missing");
    only = &entry;
  }
  return only;
}

void readFields(const KindEntry& entry, Decoder& from, api::Object& object) {
  static const std::vector<Note> kNotes = [] {
    std::vector<Note> all;
    for (const KindEntry& row : allKinds()) all.insert(all.end(), row.notes.begin(), row.notes.end());
    return all;
  }();
  const doc::Reader::Mark start = from.in.mark();
  entry.schema().read(from, dynamic_cast<void*>(&object));
  const doc::Reader::Mark end = from.in.mark();
  for (const Note& note : kNotes) {
    if (note.of != entry.kind) continue;
    from.in.rewind(start);
    note.take(from.in, object);
    from.in.rewind(end);
  }
}

std::shared_ptr<api::Object> readObject(const KindEntry& entry, Decoder& from, Symbol defaultNamespace) {
  const Origin origin = from.in.origin();
  std::shared_ptr<api::Object> object =
      entry.fromTree != nullptr ? entry.fromTree(from.in.tree()) : entry.make(*entry.kind);
  object->origin = origin;
  if (entry.fromTree != nullptr) return object;

  if (from.apiVersion.empty()) from.apiVersion = entry.kind->apiVersion;
  from.ownMetadata = &object->metadata;
  // Ahead of the fields, since a manifest's are read more strictly and may stand before its metadata.
  from.stored = from.stored || looksStoredAtCursor(from.in);
  readFields(entry, from, *object);
  object->stored = from.stored;
  api::ObjectMeta& metadata = object->metadata;
  if (metadata.name.empty() && from.generateName.empty()) throw doc::ValueError(origin, "metadata.name is missing");
  if (!entry.kind->namespaced) {
    metadata.ns = {};
  } else if (metadata.ns.empty()) {
    metadata.ns = defaultNamespace.empty() ? api::kDefaultNamespace : defaultNamespace;
  }
  return object;
}

std::string describeAtCursor(doc::Reader& in, std::string_view kind) {
  const std::string_view name = peekString(in, "metadata", "name");
  const std::string_view ns = peekString(in, "metadata", "namespace");
  return name.empty() ? std::string(kind) : concat(kind, ' ', ns, ns.empty() ? "" : "/", name);
}

}  // namespace ksched::load
