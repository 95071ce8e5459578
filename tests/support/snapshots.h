#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "api/snapshot.h"

// Objects from a few lines of YAML, through the real loader. The text may be indented as a whole, and an object of a
// kind that only one API group has needs no apiVersion.
namespace ksched::test {

// Every object counts as stored.
api::Snapshot snapshotOf(std::string_view yaml);
// Stored or manifest, as the text says.
api::Snapshot snapshotAsWritten(std::string_view yaml);

// The text's only object. `kind` may be left out, and so may the name, which is then "x".
api::ObjectPtr objectOf(const api::Kind& kind, std::string_view yaml);
template <class T>
T objectOf(std::string_view yaml) {
  return static_cast<const T&>(*objectOf(T::kKind, yaml));
}

// The message with which loading fails, or "" if it does not.
std::string loadErrorOf(std::string_view yaml);

}  // namespace ksched::test
