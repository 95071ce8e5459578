#include "load/objects.h"

#include "load/read_object.h"
#include "load/schema.h"

namespace ksched::load {
namespace {

void encodeFields(doc::Writer& out, const api::Object& object, const KindEntry& entry) {
  out.object([&] {
    out.field("apiVersion", entry.kind->apiVersion);
    out.field("kind", entry.kind->name);
    if (entry.schema != nullptr) entry.schema().writeMembers(out, dynamic_cast<const void*>(&object));
  });
}

std::shared_ptr<api::Object> decodeTree(const doc::Tree& document, Symbol defaultNamespace, bool stored) {
  doc::Reader in(document);
  const doc::Reader::Mark start = in.mark();
  const TypeMeta type{document["apiVersion"].text(), document["kind"].text()};
  try {
    if (type.kind.empty()) in.fail("kind is missing");
    const KindEntry* entry = resolveKind(in, type);
    if (entry == nullptr) return nullptr;
    Decoder from{.in = in, .apiVersion = type.apiVersion, .stored = stored};
    std::shared_ptr<api::Object> object = readObject(*entry, from, defaultNamespace);
    if (object->metadata.name.empty()) object->metadata.name = from.generateName;
    return object;
  } catch (const doc::ValueError& error) {
    in.rewind(start);
    throw error.about(describeAtCursor(in, type.kind));
  }
}

}  // namespace

std::shared_ptr<api::Object> decodeObject(const doc::Tree& document, Symbol defaultNamespace) {
  return decodeTree(document, defaultNamespace, /*stored=*/false);
}

std::shared_ptr<api::Object> decodeStoredObject(const doc::Tree& document, Symbol defaultNamespace) {
  return decodeTree(document, defaultNamespace, /*stored=*/true);
}

std::shared_ptr<api::Object> patched(const api::Object& object, const doc::Tree& patch) {
  const KindEntry& entry = entryOf(object.kind());
  if (entry.schema == nullptr) throw InputError(patch.origin(), concat("a ", entry.kind->name, " cannot be patched"));
  std::shared_ptr<api::Object> copy = object.clone();
  doc::Reader in(patch);
  Decoder from{.in = in, .apiVersion = entry.kind->apiVersion, .stored = true};
  try {
    readFields(entry, from, *copy);
  } catch (const doc::ValueError& error) {
    throw error.about(describe(object));
  }
  if (copy->key() != object.key()) {
    throw InputError(patch.origin(), concat(describe(object), ": a patch cannot change the name or the namespace"));
  }
  return copy;
}

void encodeObject(doc::Writer& out, const api::Object& object) {
  const KindEntry& entry = entryOf(object.kind());
  if (entry.toTree != nullptr) return out.value(entry.toTree(object));
  if (entry.schema == nullptr || !object.stored || !object.metadata.uid.empty() || object.metadata.creationTimestamp) {
    return encodeFields(out, object, entry);
  }
  // Only its resourceVersion showed it as stored, and we keep none.
  doc::TreeWriter fields;
  encodeFields(fields, object, entry);
  doc::Tree tree = fields.take();
  doc::Tree metadata = tree["metadata"];
  metadata.add("resourceVersion", doc::Tree::string("1"));
  tree.set("metadata", std::move(metadata));
  out.value(tree);
}

doc::Tree encodeObject(const api::Object& object) {
  doc::TreeWriter out;
  encodeObject(out, object);
  return out.take();
}

doc::Tree patchBetween(const api::Object& before, const api::Object& after) {
  doc::TreeWriter from, to;
  encodeFields(from, before, entryOf(before.kind()));
  encodeFields(to, after, entryOf(after.kind()));
  return doc::mergePatchBetween(from.take(), to.take());
}

}  // namespace ksched::load
