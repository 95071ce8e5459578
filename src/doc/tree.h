#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.h"
#include "base/shared.h"
#include "base/symbol.h"

namespace ksched::doc {

enum class Type : std::uint8_t { Null, Bool, Number, String, Array, Object };

// "a list", "a string", for messages.
std::string_view describe(Type type);

// A JSON value that keeps the order of its members and the line that each value was read from. Copies share their
// children until one is changed, so take no copy while holding a pointer through which you will change it.
class Tree {
 public:
  Tree() = default;
  // `text` is a scalar's: a string's content, a number's digits, or "true" or "false".
  explicit Tree(Type type, std::string text = "", Origin origin = {});

  static Tree object() { return Tree(Type::Object); }
  static Tree array() { return Tree(Type::Array); }
  static Tree string(std::string_view text) { return Tree(Type::String, std::string(text)); }
  static Tree integer(std::int64_t number) { return Tree(Type::Number, std::to_string(number)); }
  static Tree boolean(bool value) { return Tree(Type::Bool, value ? "true" : "false"); }

  Type type() const { return type_; }
  bool isNull() const { return type_ == Type::Null; }
  bool isString() const { return type_ == Type::String; }
  bool isNumber() const { return type_ == Type::Number; }
  bool isArray() const { return type_ == Type::Array; }
  bool isObject() const { return type_ == Type::Object; }
  Origin origin() const { return {file_, line_}; }

  // Empty for null, an array or an object.
  const std::string& text() const { return text_; }
  // Each is empty if the value is of another type.
  std::optional<bool> asBool() const;
  std::optional<std::int64_t> asInteger() const;
  std::optional<double> asDouble() const;

  // An array's items, or an object's members, each of which knows its key().
  const std::vector<Tree>& children() const { return *children_; }
  std::vector<Tree>& children() { return children_.edit(); }
  std::vector<Tree>::const_iterator begin() const { return children().begin(); }
  std::vector<Tree>::const_iterator end() const { return children().end(); }
  std::size_t size() const { return children().size(); }
  bool empty() const { return children().empty(); }
  const std::string& key() const { return key_; }

  // These search linearly: index a large object yourself.
  const Tree* find(std::string_view key) const;
  Tree* find(std::string_view key);
  // A null Tree if absent, so that look-ups chain.
  const Tree& operator[](std::string_view key) const;
  // Makes it an empty value of that type, in its place.
  void reset(Type type) {
    type_ = type;
    text_.clear();
    children_ = {};
  }
  Tree& set(std::string_view key, Tree value);
  void erase(std::string_view key);

  // Appends an item, or a member whose key is known to be new, and returns it.
  Tree& add(Tree item);
  Tree& add(std::string_view key, Tree value);

  // By value: origins, the order of members and the spelling of numbers do not count.
  bool operator==(const Tree& other) const;

  // Stricter, and quick: the same texts and keys in the same order. Its own key does not count.
  bool isWrittenAs(const Tree& other) const;
  // Of a Tree that isWrittenAs() this one, and has no origins.
  void shareChildrenOf(const Tree& other) { children_ = other.children_; }

  bool repeatsKey = false;  // the text had an earlier member of this key, which was dropped

 private:
  Type type_ = Type::Null;
  std::uint32_t line_ = 0;
  Symbol file_;
  std::string key_;
  std::string text_;
  SharedList<Tree> children_;
};

// The JSON merge patch (RFC 7386) that turns one object into another.
Tree mergePatchBetween(const Tree& before, const Tree& after);

}  // namespace ksched::doc
