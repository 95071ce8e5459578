#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "api/object.h"
#include "base/input_error.h"
#include "base/symbol.h"
#include "cluster/edit.h"
#include "doc/tree.h"
#include "doc/writer.h"

namespace ksched {

// A place in an object: `Path("spec/containers") / Named{"app"} / "resources"`.
class Path {
 public:
  // The items of a list that have this `name` or `key`. Unlike an index, it means the same in a pod and its template.
  struct Named {
    Symbol name;
    bool operator==(const Named&) const = default;
  };
  using Step = std::variant<std::string, std::size_t, Named>;

  Path() = default;
  // Fields, with slashes between.
  Path(const char* fields);

  friend Path operator/(Path path, std::string_view key);
  friend Path operator/(Path path, Symbol key) { return std::move(path) / key.text(); }
  friend Path operator/(Path path, std::size_t index);
  friend Path operator/(Path path, Named item);
  Path below(const Path& root) const;

  const std::vector<Step>& steps() const { return steps_; }
  bool startsWith(const Path& root) const {
    return std::ranges::mismatch(root.steps_, steps_).in1 == root.steps_.end();
  }
  bool hasIndex() const {
    return std::ranges::any_of(steps_, [](const Step& step) { return std::holds_alternative<std::size_t>(step); });
  }
  bool operator==(const Path&) const = default;
  // "spec.containers[app].resources".
  std::string text() const;
  // "/spec/containers/0" if its items are indexes.
  std::string pointer() const;

 private:
  std::vector<Step> steps_;
};

// One step of a change to an object. Maps and lists on the way are made as needed.
struct Op {
  enum class Verb : std::uint8_t { Set, Append, Remove, Move };

  template <class Value>
  static Op set(Path path, const Value& value) {
    doc::TreeWriter out;
    out.value(value);
    return {Verb::Set, std::move(path), out.take()};
  }
  static Op append(Path list, doc::Tree item) { return {Verb::Append, std::move(list), std::move(item)}; }
  static Op remove(Path path) { return {Verb::Remove, std::move(path)}; }
  static Op move(Path from, Path to) { return {Verb::Move, std::move(to), {}, std::move(from)}; }

  Verb verb = Verb::Set;
  Path path;
  doc::Tree value;
  Path from;
};
using Ops = std::vector<Op>;

Ops below(const Path& root, Ops ops);
// Ops that are meant for `from`, with each index moved to where `to` has that item. `from` may have more than `to`, as
// a pod has more than its template. Unset if `to` lacks an item.
std::optional<Ops> transferred(Ops ops, doc::Tree from, doc::Tree to);
// What a JSON merge patch does.
Ops opsOf(const doc::Tree& mergePatch, const Path& root = {});

// Changes the document, and returns the JSON patch that does the same to the real object. Unset if an Op leads through
// an item that the document lacks.
std::optional<doc::Tree> applyOps(doc::Tree& document, const Ops& ops);
// The same change as a JSON merge patch, which is easier to read. Unset if an Op reaches into a list.
std::optional<doc::Tree> mergePatchOf(const Ops& ops);

// A copy with the Ops applied to its JSON; null if they do not apply.
std::shared_ptr<api::Object> patchedBy(const api::Object& object, const Ops& ops);

bool lacksParent(doc::Tree document, const Path& path);

// Of the value, or of the nearest one above it that the document has.
Origin originOf(doc::Tree document, const Path& path);

}  // namespace ksched
