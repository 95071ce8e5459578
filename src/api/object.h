#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/symbol_map.h"
#include "base/input_error.h"
#include "base/shared.h"
#include "base/symbol.h"
#include "base/time.h"

// The structs of this folder mirror the API's JSON, with its field names, and hold only what scheduling reads.
namespace ksched::api {

// Of the formats that are ours: Outcome, Test, Timeline and others.
inline constexpr std::string_view kOwnApiVersion = "kschedctl/v1";

// Each object type has one, as its `kKind`. Kinds are compared by address.
struct Kind {
  std::string_view apiVersion;  // the version that we write; others of the same group are read too
  std::string_view name;
  std::string_view resource;  // the plural in URLs and kubectl commands
  bool namespaced;

  std::string_view group() const;
};

struct OwnerReference {
  Symbol apiVersion;
  Symbol kind;
  Symbol name;
  Symbol uid;
  bool controller = false;

  // A custom resource can bear the name of a built-in kind, as OpenKruise's StatefulSet and Volcano's Job do.
  bool isCustom() const;
  bool is(const Kind& workload) const { return kind == workload.name && !isCustom(); }
  bool operator==(const OwnerReference&) const = default;
};

struct ObjectMeta {
  Symbol name;
  Symbol ns;  // `namespace`; empty for a kind that has none
  Symbol uid;
  Shared<Labels> labels;
  Shared<Labels> annotations;  // only those that some scheduler reads
  SharedList<OwnerReference> ownerReferences;
  std::optional<Time> creationTimestamp;
  std::optional<Time> deletionTimestamp;

  const OwnerReference* controller() const;
  // Empty if it has no controller.
  Symbol controllerKind() const;
  bool operator==(const ObjectMeta&) const = default;
};

struct NamespacedName {
  Symbol ns;
  Symbol name;

  bool operator==(const NamespacedName&) const = default;
};

// "namespace/name", or the name alone for an object without a namespace.
std::string toString(NamespacedName key);

// Orders as the bytes of "namespace/name".
struct ByKey {
  bool operator()(NamespacedName a, NamespacedName b) const;
};

struct Condition {
  Symbol type;
  Symbol status;
  Symbol reason;
  Symbol message;
  std::optional<Time> lastTransitionTime;

  bool operator==(const Condition&) const = default;
};

const Condition* findCondition(const std::vector<Condition>& conditions, std::string_view type);

struct Object;
// Objects are immutable once shared. To change one, copy it and put the copy in its place.
using ObjectPtr = std::shared_ptr<const Object>;

struct Object {
  virtual ~Object() = default;
  virtual const Kind& kind() const = 0;
  virtual std::shared_ptr<Object> clone() const = 0;

  NamespacedName key() const { return {metadata.ns, metadata.name}; }
  const Labels& labels() const { return *metadata.labels; }
  bool terminating() const { return metadata.deletionTimestamp.has_value(); }
  // By uid, so an earlier object of the owner's name does not count.
  bool isControlledBy(const Object& owner) const;

  ObjectMeta metadata;
  Origin origin;
  bool stored = true;  // false for a manifest, and for what admission made of one
};

// The base of each object type: `struct Node : ObjectOf<Node> { static constexpr Kind kKind{...}; ... }`.
template <class Derived>
struct ObjectOf : Object {  // NOLINT(bugprone-crtp-constructor-accessibility)
  const Kind& kind() const override { return Derived::kKind; }
  std::shared_ptr<Object> clone() const override {
    return std::make_shared<Derived>(static_cast<const Derived&>(*this));
  }
};

// Null if `object` is null or of another kind.
template <class T>
const T* as(const Object* object) {
  return object != nullptr && &object->kind() == &T::kKind ? static_cast<const T*>(object) : nullptr;
}
template <class T>
const T* as(const ObjectPtr& object) {
  return as<T>(object.get());
}

// "Pod shop/web-0".
std::string describe(const Object& object);

// "dump.json:8812: Pod shop/web-0: FIELD: CAUSE".
InputError badField(const Object& object, std::string_view field, std::string_view cause);

}  // namespace ksched::api

template <>
struct std::hash<ksched::api::NamespacedName> {
  std::size_t operator()(ksched::api::NamespacedName key) const noexcept {
    return 31 * key.ns.hash() + key.name.hash();
  }
};
