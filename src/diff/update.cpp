#include "diff/update.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "diff/outcome_shape.h"
#include "diff/pairs.h"

namespace ksched::diff {
namespace {

using doc::Tree;

// A field that became empty stays stated, so that it still demands something.
Tree blankOf(const Shape& shape) {
  if (shape.hasMembers()) return Tree::object();
  if (shape.isList()) return Tree::array();
  if (shape.form == Form::Number) return Tree::integer(0);
  return shape.form == Form::Bool ? Tree::boolean(false) : Tree::string("");
}

// The items that stay keep their order, and new ones follow.
Tree updatedSet(const Pair& pair) {
  std::unordered_set<std::string_view> unplaced;
  for (const Tree& item : pair.actual) unplaced.insert(item.text());
  Tree items = Tree::array();
  for (const Tree* side : {&pair.expected, &pair.actual}) {
    for (const Tree& item : *side) {
      if (item.isString() && unplaced.erase(item.text()) > 0) items.add(item);
    }
  }
  return items;
}

Tree updatedValue(const Pair& stated, const Options& options);

// A new record of a map states what the one before it does.
Tree addedMember(const Pair& member, const Tree* sibling, const Options& options) {
  if (!member.shape.hasMembers()) return member.actual;
  if (sibling == nullptr || options.exact) return updatedValue(member, options);
  const Tree like = projected(withNearestOption({member.shape, *sibling, member.actual}, options).expected,
                              member.shape, options.view);
  return updatedValue({member.shape, like, member.actual}, options);
}

Tree updatedMembers(const Pair& pair, const Options& options) {
  const std::vector<Pair> members = membersCompared(pair, options);
  std::unordered_map<const Tree*, const Pair*> compared;
  for (const Pair& member : members) compared[&member.expected] = &member;

  Tree result = Tree::object();
  for (const Tree& expected : pair.expected) {
    const auto found = compared.find(&expected);
    if (found == compared.end()) {
      result.add(expected.key(), expected);
      continue;
    }
    const Pair& member = *found->second;
    Tree value = updatedValue(member, options);
    const bool gone = member.actual.isNull() &&
                      (pair.shape.form == Form::Entries || !isEmpty(withNearestOption(member, options).expected));
    if (!pair.shape.isMap() || !gone) result.add(expected.key(), std::move(value));
  }
  const Tree* sibling = pair.shape.isMap() && !pair.expected.empty() ? &pair.expected.children().back() : nullptr;
  // Replicas follow each other, and so do the nodes of a pool.
  const Pair* previous = nullptr;
  Tree value;
  for (const Pair& member : members) {
    if (isStated(member)) continue;
    if (previous == nullptr || &previous->shape != &member.shape || !previous->actual.isWrittenAs(member.actual))
      value = addedMember(member, sibling, options);
    previous = &member;
    if (!value.empty() || !value.text().empty()) result.add(keyOf(member), value);
  }
  return result;
}

Tree updatedValue(const Pair& stated, const Options& options) {
  if (isStated(stated) && stated.shape.form != Form::Entries && differencesIn(stated, options).empty()) {
    return stated.expected;
  }
  if (stated.shape.hasMembers()) {
    const Pair pair = withNearestOption(stated, options);
    Tree members = updatedMembers(pair, options);
    return isStated(stated) && members == pair.expected ? stated.expected : members;
  }
  if (stated.actual.isNull()) return blankOf(stated.shape);
  return stated.shape.form == Form::Set ? updatedSet(stated) : stated.actual;
}

}  // namespace

Tree updated(const Tree& expected, const Tree& actual, const Options& options) {
  // Twice, as a change can make a new demand: a map that lost its last key must be empty, and new bestNodes end a tie.
  Tree once = updatedMembers({outcomeShape(), expected, actual}, options);
  // A section whose entries are all gone goes too: left empty, it would take in every other entry.
  std::erase_if(once.children(), [&](const Tree& section) {
    return !options.exact && section.isObject() && section.empty() && !expected[section.key()].empty();
  });
  return once.empty() && !options.exact ? once : updatedMembers({outcomeShape(), once, actual}, options);
}

}  // namespace ksched::diff
