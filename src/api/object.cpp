#include "api/object.h"

#include "base/text.h"

namespace ksched::api {

std::string_view Kind::group() const {
  const std::size_t slash = apiVersion.find('/');
  return slash == std::string_view::npos ? "" : apiVersion.substr(0, slash);
}

// The group of a custom resource has a dot, and that of no built-in workload has.
bool OwnerReference::isCustom() const { return apiVersion.text().find('.') != std::string_view::npos; }

const OwnerReference* ObjectMeta::controller() const {
  for (const OwnerReference& owner : ownerReferences) {
    if (owner.controller) return &owner;
  }
  return nullptr;
}

Symbol ObjectMeta::controllerKind() const {
  const OwnerReference* owner = controller();
  return owner != nullptr ? owner->kind : Symbol();
}

bool Object::isControlledBy(const Object& owner) const {
  const OwnerReference* controller = metadata.controller();
  return controller != nullptr && controller->uid == owner.metadata.uid;
}

std::string toString(NamespacedName key) { return key.ns.empty() ? key.name.str() : concat(key.ns, '/', key.name); }

bool ByKey::operator()(NamespacedName a, NamespacedName b) const {
  if (a.ns == b.ns) return ByText()(a.name, b.name);
  const std::string_view left = a.ns.text(), right = b.ns.text();
  // Where one namespace is a prefix of the other, the slash takes part: "a-b/x" sorts before "a/x".
  if (right.starts_with(left)) return '/' < right[left.size()];
  if (left.starts_with(right)) return left[right.size()] < '/';
  return left < right;
}

const Condition* findCondition(const std::vector<Condition>& conditions, std::string_view type) {
  for (const Condition& condition : conditions) {
    if (condition.type == type) return &condition;
  }
  return nullptr;
}

std::string describe(const Object& object) { return concat(object.kind().name, ' ', toString(object.key())); }

InputError badField(const Object& object, std::string_view field, std::string_view cause) {
  return {object.origin, concat(describe(object), ": ", field, ": ", cause)};
}

}  // namespace ksched::api
