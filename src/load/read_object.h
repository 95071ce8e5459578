#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "load/decoder.h"
#include "load/kinds.h"

// Steps that reading a snapshot and decoding one object share.
namespace ksched::load {

struct TypeMeta {
  std::string_view apiVersion;
  std::string_view kind;
};

// The string at a path of one or two keys in the value at the cursor, or "". The cursor stays.
std::string_view peekString(doc::Reader& in, std::string_view key, std::string_view innerKey = "");

bool hasKey(doc::Reader& in, std::string_view key);

// Calls visit() with the cursor on each item of the list at a path of keys, if there is one. The cursor stays.
template <class Visit>
void peekItems(doc::Reader& in, std::initializer_list<std::string_view> path, const Visit& visit) {
  const doc::Reader::Mark start = in.mark();
  bool found = true;
  for (const std::string_view key : path) found = found && in.seek(key);
  if (found && in.type() == doc::Type::Array) in.items(visit);
  in.rewind(start);
}

// Whether the object has metadata that only an API server sets. The cursor stays.
bool looksStoredAtCursor(doc::Reader& in);

// As findKind() and then adoptKind(), but a kind that only one API group has needs no apiVersion. Throws
// doc::ValueError if it does.
const KindEntry* resolveKind(doc::Reader& in, TypeMeta type);

// Reads the document or the patch at the cursor onto `object`, by its field list and the Notes on its kind.
void readFields(const KindEntry& entry, Decoder& from, api::Object& object);

// Reads the object at the cursor. An object with a generateName is left without a name. Throws doc::ValueError.
std::shared_ptr<api::Object> readObject(const KindEntry& entry, Decoder& from, Symbol defaultNamespace);

// "Pod shop/web-0" for the object at the cursor, whatever else is wrong with it.
std::string describeAtCursor(doc::Reader& in, std::string_view kind);

}  // namespace ksched::load
