#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "doc/tree.h"

namespace ksched::doc {

// Takes one document, a value at a time:
//   out.object([&] { out.field("name", name); out.key("items").array([&] { out.value(1); }); });
class Writer {
 public:
  virtual ~Writer() = default;

  virtual Writer& key(std::string_view name) = 0;
  // `text` is as a Tree keeps it.
  virtual void scalar(Type type, std::string_view text) = 0;
  // Of Type::Array or Type::Object.
  virtual void begin(Type container) = 0;
  virtual void end(Type container) = 0;

  void null() { scalar(Type::Null, ""); }
  void value(std::string_view text) { scalar(Type::String, text); }
  void value(Symbol text) { scalar(Type::String, text.text()); }
  void value(double number);
  void value(const Tree& tree);
  template <std::integral Number>
  void value(Number number) {
    if constexpr (std::same_as<Number, bool>) {
      scalar(Type::Bool, number ? "true" : "false");
    } else {
      scalar(Type::Number, std::to_string(number));
    }
  }
  template <class Item>
  void value(const std::vector<Item>& items) {
    begin(Type::Array);
    for (const Item& item : items) value(item);
    end(Type::Array);
  }

  template <class Value>
  void field(std::string_view name, const Value& content) {
    key(name).value(content);
  }
  template <class Body>
  void object(Body body) {
    begin(Type::Object);
    body();
    end(Type::Object);
  }
  template <class Body>
  void array(Body body) {
    begin(Type::Array);
    body();
    end(Type::Array);
  }
};

template <class Value>
void fieldUnlessEmpty(Writer& out, std::string_view name, const Value& value) {
  if (!value.empty()) out.field(name, value);
}

// Lists and maps that repeat share their children.
class TreeWriter final : public Writer {
 public:
  Writer& key(std::string_view name) override;
  void scalar(Type type, std::string_view text) override;
  void begin(Type container) override;
  void end(Type container) override;

  Tree take() { return std::move(root_); }

 private:
  Tree& place(Tree value);

  Tree root_;
  std::vector<Tree*> open_;
  std::string key_;
  std::vector<std::vector<Tree>> recent_;  // by depth, the last used first
};

}  // namespace ksched::doc
