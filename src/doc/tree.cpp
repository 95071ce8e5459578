#include "doc/tree.h"

#include <algorithm>
#include <array>
#include <utility>

#include "doc/json_number.h"

namespace ksched::doc {

std::string_view describe(Type type) {
  constexpr std::array<std::string_view, 6> kNames{"null", "a boolean", "a number", "a string", "a list", "a map"};
  return kNames[static_cast<std::size_t>(type)];
}

Tree::Tree(Type type, std::string text, Origin origin)
    : type_(type), line_(origin.line), file_(origin.file), text_(std::move(text)) {}

std::optional<bool> Tree::asBool() const { return type_ == Type::Bool ? std::optional(text_ == "true") : std::nullopt; }

std::optional<std::int64_t> Tree::asInteger() const { return isNumber() ? integerIn(text_) : std::nullopt; }

std::optional<double> Tree::asDouble() const { return isNumber() ? doubleIn(text_) : std::nullopt; }

const Tree* Tree::find(std::string_view key) const {
  if (!isObject()) return nullptr;
  for (const Tree& member : children_) {
    if (member.key_ == key) return &member;
  }
  return nullptr;
}

Tree* Tree::find(std::string_view key) {
  const Tree* found = std::as_const(*this).find(key);
  if (found == nullptr) return nullptr;
  const auto place = static_cast<std::size_t>(found - children_->data());
  return &children()[place];
}

const Tree& Tree::operator[](std::string_view key) const {
  static const Tree absent;
  const Tree* found = find(key);
  return found != nullptr ? *found : absent;
}

Tree& Tree::set(std::string_view key, Tree value) {
  Tree* known = find(key);
  if (known == nullptr) return add(key, std::move(value));
  value.key_ = key;
  return *known = std::move(value);
}

void Tree::erase(std::string_view key) {
  std::erase_if(children(), [key](const Tree& member) { return member.key_ == key; });
}

Tree& Tree::add(Tree item) {
  if (isNull()) type_ = Type::Array;
  return children().emplace_back(std::move(item));
}

Tree& Tree::add(std::string_view key, Tree value) {
  if (isNull()) type_ = Type::Object;
  value.key_ = key;
  return children().emplace_back(std::move(value));
}

bool Tree::operator==(const Tree& other) const {
  if (type_ != other.type_ || size() != other.size()) return false;
  if (!empty() && children_.identity() == other.children_.identity()) return true;
  if (isArray()) return children() == other.children();
  if (isObject()) {
    for (std::size_t i = 0; i < size(); ++i) {
      const Tree& member = children_[i];
      const Tree* twin = other.children_[i].key_ == member.key_ ? &other.children_[i] : other.find(member.key_);
      if (twin == nullptr || member != *twin) return false;
    }
    return true;
  }
  if (text_ == other.text_) return true;
  if (asInteger() && other.asInteger()) return asInteger() == other.asInteger();
  return asDouble() && asDouble() == other.asDouble();
}

bool Tree::isWrittenAs(const Tree& other) const {
  const auto alike = [](const Tree& a, const Tree& b) { return a.key_ == b.key_ && a.isWrittenAs(b); };
  return type_ == other.type_ && text_ == other.text_ &&
         (children_.identity() == other.children_.identity() ||
          std::ranges::equal(children(), other.children(), alike));
}

Tree mergePatchBetween(const Tree& before, const Tree& after) {
  if (!before.isObject() || !after.isObject()) return after;
  Tree patch = Tree::object();
  for (const Tree& member : before) {
    if (after.find(member.key()) == nullptr) patch.add(member.key(), Tree());
  }
  for (const Tree& member : after) {
    const Tree& old = before[member.key()];
    if (old != member) patch.add(member.key(), mergePatchBetween(old, member));
  }
  return patch;
}

}  // namespace ksched::doc
