#include "diff/shape.h"

#include <algorithm>

namespace ksched::diff {
namespace {

const doc::Tree* operandOf(const doc::Tree& value, std::string_view name) {
  return value.isObject() && value.size() == 1 ? value.find(name) : nullptr;
}

}  // namespace

doc::Type Shape::type() const {
  if (hasMembers()) return doc::Type::Object;
  if (isList()) return doc::Type::Array;
  if (form == Form::Number) return doc::Type::Number;
  return form == Form::Bool ? doc::Type::Bool : doc::Type::String;
}

const Shape* Shape::member(std::string_view key) const {
  if (isMap()) return &children.front();
  const auto found =
      std::find_if(children.begin(), children.end(), [&](const Shape& child) { return child.name == key; });
  return found != children.end() ? &*found : nullptr;
}

const Shape* Shape::memberFor(const doc::Tree& member) const {
  const auto typed = std::ranges::find_if(
      children, [&](const Shape& child) { return child.name == member.key() && child.type() == member.type(); });
  return typed != children.end() ? &*typed : this->member(member.key());
}

const doc::Tree* oneOfIn(const doc::Tree& value) { return operandOf(value, "$oneOf"); }
const doc::Tree* betweenIn(const doc::Tree& value) { return operandOf(value, "$between"); }

bool isEmpty(const doc::Tree& value) {
  switch (value.type()) {
    case doc::Type::Bool:
      return value.asBool() == false;
    case doc::Type::Number:
      return value.asDouble() == 0.0;
    case doc::Type::Object:
      return betweenIn(value) == nullptr && std::all_of(value.begin(), value.end(), isEmpty);
    default:
      return value.text().empty() && value.empty();
  }
}

doc::Tree projected(const doc::Tree& value, const Shape& shape, View view) {
  if (!shape.hasMembers() || !value.isObject() || oneOfIn(value) != nullptr) return value;
  doc::Tree kept = doc::Tree::object();
  for (const doc::Tree& member : value) {
    const Shape* inner = shape.memberFor(member);
    if (inner != nullptr && inner->in(view)) kept.add(member.key(), projected(member, *inner, view));
  }
  return kept;
}

}  // namespace ksched::diff
