#pragma once

#include <memory>

#include "api/object.h"
#include "api/well_known.h"
#include "doc/tree.h"
#include "doc/writer.h"

// One object to and from JSON. Bad input throws InputError.
namespace ksched::load {

// Null for a kind that we do not read. Unlike a snapshot's objects, it keeps every annotation.
std::shared_ptr<api::Object> decodeObject(const doc::Tree& document, Symbol defaultNamespace = api::kDefaultNamespace);

// The same, for an object that counts as stored whatever its metadata shows.
std::shared_ptr<api::Object> decodeStoredObject(const doc::Tree& document, Symbol defaultNamespace);

// A copy with a JSON merge patch applied.
std::shared_ptr<api::Object> patched(const api::Object& object, const doc::Tree& patch);

// The fields that we keep, as the API spells them. An object that is `stored` reads back as stored.
void encodeObject(doc::Writer& out, const api::Object& object);
doc::Tree encodeObject(const api::Object& object);

// The JSON merge patch that turns one into the other; an empty object if they agree.
doc::Tree patchBetween(const api::Object& before, const api::Object& after);

}  // namespace ksched::load
