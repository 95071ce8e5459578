#include "evidence/patch.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "load/objects.h"

namespace ksched {
namespace {

using doc::Tree;
using Steps = std::span<const Path::Step>;

bool areKeys(Steps steps) {
  return std::ranges::all_of(steps, [](const Path::Step& step) { return std::holds_alternative<std::string>(step); });
}

Tree nestedUnder(Steps keys, Tree value) {
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    Tree holder = Tree::object();
    holder.add(std::get<std::string>(*key), std::move(value));
    value = std::move(holder);
  }
  return value;
}

std::optional<std::size_t> itemOf(const Tree& list, const Path::Step& step) {
  const auto* named = std::get_if<Path::Named>(&step);
  const auto* index = std::get_if<std::size_t>(&step);
  for (std::size_t at = 0; list.isArray() && at < list.size(); ++at) {
    const Tree& item = list.children()[at];
    if (named != nullptr ? named->name == item["name"].text() || named->name == item["key"].text()
                         : index != nullptr && *index == at)
      return at;
  }
  return std::nullopt;
}

// As far as a path leads in a document.
struct Reach {
  Tree* parent = nullptr;
  Tree* value = nullptr;
  Path path;              // to `value`, by indexes
  std::size_t index = 0;  // of `value` in `parent`
  Steps rest;
};

Reach reach(Tree& document, const Path& path) {
  Reach at{.value = &document, .rest = path.steps()};
  for (; !at.rest.empty(); at.rest = at.rest.subspan(1)) {
    const auto* key = std::get_if<std::string>(&at.rest.front());
    const std::optional<std::size_t> item = key == nullptr ? itemOf(*at.value, at.rest.front()) : std::nullopt;
    Tree* next = key != nullptr ? at.value->find(*key) : item ? &at.value->children()[*item] : nullptr;
    if (next == nullptr) break;
    at = {at.value, next, key != nullptr ? at.path / *key : at.path / *item,
          static_cast<std::size_t>(next - at.value->children().data()), at.rest};
  }
  return at;
}

// Whether `whole` has all that `part` has, with the items of lists in any order.
bool isPartOf(const Tree& part, const Tree& whole) {
  if (!part.isObject() && !part.isArray()) return part.text() == whole.text();
  return std::ranges::all_of(part.children(), [&](const Tree& child) {
    if (part.isObject()) return isPartOf(child, whole[child.key()]);
    return std::ranges::any_of(whole.children(), [&](const Tree& item) { return isPartOf(child, item); });
  });
}

// Of the items that may have become `item`, the one at `index` is the likeliest.
std::optional<std::size_t> placeOf(const Tree& item, const Tree& list, std::size_t index) {
  if (index < list.size() && isPartOf(list.children()[index], item)) return index;
  const auto found = std::ranges::find_if(list.children(), [&](const Tree& one) { return isPartOf(one, item); });
  return found != list.children().end() ? std::optional<std::size_t>(found - list.children().begin()) : std::nullopt;
}

std::optional<Path> samePlace(const Path& path, Tree& from, Tree& to) {
  Path source;
  Path target;
  for (const Path::Step& step : path.steps()) {
    const auto extend = [](Path& one, const Path::Step& by) {
      one = std::visit([&](const auto& next) { return std::move(one) / next; }, by);
    };
    extend(source, step);
    const auto* index = std::get_if<std::size_t>(&step);
    const Reach item = reach(from, source);
    if (index == nullptr || !item.rest.empty()) {
      extend(target, step);
      continue;
    }
    const Reach list = reach(to, target);
    const std::optional<std::size_t> place =
        list.rest.empty() ? placeOf(*item.value, *list.value, *index) : std::nullopt;
    if (!place) return std::nullopt;
    extend(target, *place);
  }
  return target;
}

class Patcher {
 public:
  explicit Patcher(Tree& document) : document_(document) {}

  bool apply(const Op& op) {
    if (op.verb == Op::Verb::Remove) return remove(op.path);
    if (op.verb != Op::Verb::Move) return put(op.path, op.value, op.verb == Op::Verb::Append);
    const Reach source = reach(document_, op.from);
    return source.rest.empty() && put(op.path, Tree(*source.value), /*appends=*/false) && remove(op.from);
  }

  Tree take() { return std::move(patch_); }

 private:
  bool put(const Path& path, const Tree& value, bool appends) {
    const Reach at = reach(document_, path);
    if (!areKeys(at.rest)) return false;
    if (at.rest.empty() && appends) {
      note("add", at.path / "-", &at.value->add(value));
    } else if (at.rest.empty()) {
      if (!at.parent->isObject()) return false;
      note("add", at.path, &at.parent->set(std::string(at.value->key()), value));
    } else {
      Tree list = Tree::array();
      list.add(value);
      const auto& key = std::get<std::string>(at.rest.front());
      note("add", at.path / key, &at.value->add(key, nestedUnder(at.rest.subspan(1), appends ? list : value)));
    }
    return true;
  }

  // What is absent is as good as removed, unless it would lie in an item that is absent.
  bool remove(const Path& path) {
    const bool several = std::holds_alternative<Path::Named>(path.steps().back());
    for (Reach at = reach(document_, path);; at = reach(document_, path)) {
      if (!at.rest.empty()) return areKeys(at.rest) || (several && areKeys(at.rest.first(at.rest.size() - 1)));
      note("remove", at.path, nullptr);
      at.parent->children().erase(at.parent->children().begin() + static_cast<std::ptrdiff_t>(at.index));
      if (!several) return true;
    }
  }

  void note(std::string_view verb, const Path& path, const Tree* value) {
    Tree& step = patch_.add(Tree::object());
    step.add("op", Tree::string(verb));
    step.add("path", Tree::string(path.pointer()));
    if (value != nullptr) step.add("value", *value);
  }

  Tree& document_;
  Tree patch_ = Tree::array();
};

}  // namespace

Path::Path(const char* fields) {
  for (const std::string_view field : split(fields, "/")) steps_.emplace_back(std::string(field));
}

Path Path::below(const Path& root) const {
  Path whole = root;
  whole.steps_.insert(whole.steps_.end(), steps_.begin(), steps_.end());
  return whole;
}

std::string Path::text() const {
  std::string text;
  for (const Step& step : steps_) {
    if (const auto* key = std::get_if<std::string>(&step))
      text += key->find('.') == std::string::npos ? concat(text.empty() ? "" : ".", *key)
                                                  : concat('[', goQuoted(*key), ']');
    if (const auto* index = std::get_if<std::size_t>(&step)) text += concat('[', *index, ']');
    if (const auto* item = std::get_if<Named>(&step)) text += concat('[', item->name, ']');
  }
  return text;
}

std::string Path::pointer() const {
  std::string text;
  for (const Step& step : steps_) {
    if (const auto* key = std::get_if<std::string>(&step))
      text += concat('/', join(split(join(split(*key, "~"), "~0"), "/"), "~1"));
    if (const auto* index = std::get_if<std::size_t>(&step)) text += concat('/', *index);
  }
  return text;
}

Ops below(const Path& root, Ops ops) {
  for (Op& op : ops) {
    op.path = op.path.below(root);
    op.from = op.from.below(root);
  }
  return ops;
}

std::optional<Ops> transferred(Ops ops, Tree from, Tree to) {
  for (Op& op : ops) {
    const std::optional<Path> path = samePlace(op.path, from, to);
    const std::optional<Path> source = samePlace(op.from, from, to);
    if (!path || !source) return std::nullopt;
    // The indexes of the next one count what this one leaves.
    applyOps(from, {op});
    op.path = *path;
    op.from = *source;
    applyOps(to, {op});
  }
  return ops;
}

Ops opsOf(const Tree& mergePatch, const Path& root) {
  Ops ops;
  for (const Tree& member : mergePatch) {
    const Path path = root / member.key();
    if (member.isObject() && !member.empty()) {
      std::ranges::move(opsOf(member, path), std::back_inserter(ops));
    } else {
      ops.push_back(member.isNull() ? Op::remove(path) : Op::set(path, member));
    }
  }
  return ops;
}

std::optional<Tree> applyOps(Tree& document, const Ops& ops) {
  Patcher patcher(document);
  if (!std::ranges::all_of(ops, [&](const Op& op) { return patcher.apply(op); })) return std::nullopt;
  return patcher.take();
}

std::optional<Tree> mergePatchOf(const Ops& ops) {
  Tree patch = Tree::object();
  for (const Op& op : ops) {
    const bool isPlain = op.verb == Op::Verb::Remove || (op.verb == Op::Verb::Set && !op.value.isObject());
    if (!isPlain || !areKeys(op.path.steps())) return std::nullopt;
    Tree* holder = &patch;
    for (const Path::Step& step : Steps(op.path.steps()).first(op.path.steps().size() - 1)) {
      const auto& key = std::get<std::string>(step);
      holder = (*holder)[key].isObject() ? holder->find(key) : &holder->set(key, Tree::object());
    }
    holder->set(std::get<std::string>(op.path.steps().back()), op.value);
  }
  return patch;
}

std::shared_ptr<api::Object> patchedBy(const api::Object& object, const Ops& ops) {
  const Tree before = load::encodeObject(object);
  Tree after = before;
  return applyOps(after, ops) ? load::patched(object, doc::mergePatchBetween(before, after)) : nullptr;
}

bool lacksParent(Tree document, const Path& path) { return reach(document, path).rest.size() > 1; }

Origin originOf(Tree document, const Path& path) { return reach(document, path).value->origin(); }

Path operator/(Path path, std::string_view key) {
  path.steps_.emplace_back(std::in_place_type<std::string>, key);
  return path;
}

Path operator/(Path path, std::size_t index) {
  path.steps_.emplace_back(index);
  return path;
}

Path operator/(Path path, Path::Named item) {
  path.steps_.emplace_back(item);
  return path;
}

}  // namespace ksched
