#include "render/entry_changes.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "base/lists.h"
#include "base/phrases.h"

namespace ksched::render {
namespace {

using doc::Tree;
using Path = std::span<const std::string_view>;
// By the path of a map, and a key in it.
using ChangesByKey = std::map<std::pair<std::string, std::string_view>, std::vector<FieldChange>>;

constexpr std::size_t kMostKeyGroups = 8;
constexpr std::size_t kMostItems = 8;

std::string valueText(const Tree& value, bool wide) {
  if (const Tree* options = diff::oneOfIn(value)) return concat("one of ", valueText(*options, wide));
  if (const Tree* bounds = diff::betweenIn(value)) {
    return concat(bounds->children()[0].text(), " to ", bounds->children()[1].text());
  }
  if (value.empty()) return value.text().empty() ? "(none)" : value.text();
  std::vector<std::string> parts;
  for (const Tree& child : value)
    parts.push_back(concat(child.key(), value.isObject() ? ": " : "", valueText(child, wide)));
  const std::string inner = someOf(parts, wide ? SIZE_MAX : kMostItems);
  return value.isObject() ? concat('{', inner, '}') : concat('[', inner, ']');
}

// A long set as only the items that `other` lacks; a short one whole. Either way in order.
std::string setText(const Tree& set, const Tree& other, bool wide) {
  std::set<std::string> items;
  for (const Tree& item : set) items.insert(valueText(item, wide));
  const std::size_t count = items.size();
  if (std::max(set.size(), other.size()) > kMostItems) {
    for (const Tree& item : other) items.erase(item.text());
  }
  const std::string own = concat('[', someOf({items.begin(), items.end()}, wide ? SIZE_MAX : kMostItems), ']');
  if (items.size() == count) return items.empty() ? "(none)" : own;
  return concat(items.empty() ? "only the " : own + " and the ", withCommas(std::ssize(set) - std::ssize(items)),
                " in common");
}

FieldChange changeAt(Path path, const diff::Difference& difference, diff::View view, bool wide) {
  const Tree expected = diff::projected(*difference.expected, *difference.shape, view);
  const Tree actual = diff::projected(*difference.actual, *difference.shape, view);
  if (difference.shape->form == diff::Form::Set && !expected.isObject()) {
    return {join(path, "."), setText(expected, actual, wide), setText(actual, expected, wide)};
  }
  if (expected.isString() && actual.isString()) return textChange(join(path, "."), expected.text(), actual.text());
  const auto shown = [&](const Tree& value) {
    return value.isNull() && difference.shape->form == diff::Form::Bool ? "false" : valueText(value, wide);
  };
  return {join(path, "."), shown(expected), shown(actual)};
}

// The number of steps before the first key of a map; the whole length if there is none.
std::size_t stepsToKey(const diff::Shape& entry, Path path) {
  const diff::Shape* shape = &entry;
  std::size_t steps = 0;
  for (; steps < path.size() && !shape->isMap(); ++steps) shape = shape->member(path[steps]);
  return steps;
}

// Tells a change of the pipeline's order from a change of a plugin's mind.
std::string laterRejection(const Tree* plugins, const std::vector<FieldChange>& fields) {
  for (const FieldChange& field : fields) {
    if (field.path != "failedPlugin" || plugins == nullptr) continue;
    if (contains(*plugins, Tree::string(field.expected))) {
      return concat(field.expected, " still rejects there, later in the pipeline.");
    }
  }
  return "";
}

// Once the result has changed these say nothing more, and they would part the pods of one workload.
bool followsFromResult(std::string_view field) {
  return field == "node" || field == "bestNodes" || field == "feasibleNodes" || field == "scores";
}

// These are part of `message`, or mostly equal to it.
bool echoesMessage(std::string_view field) {
  return field == "firstMessage" || field == "preFilterMsg" || field == "postFilterMsg";
}

EntryChanges presenceChange(const diff::Entry& entry, const DiffContext& context) {
  const auto shown = [](const Tree& side) -> std::string {
    return side.isNull() ? "(absent)" : side["result"].isNull() ? "present" : valueText(side["result"], false);
  };
  return {.fields = {{"", shown(*entry.expected), shown(*entry.actual)}},
          .note = entry.actual->isNull() ? context.whyAbsent(entry) : (*entry.actual)["message"].text()};
}

// The order of an expected file's keys must not part equal changes.
void sortByShape(std::vector<FieldChange>& fields, const diff::Shape& shape) {
  const auto place = [&](const FieldChange& change) {
    return std::pair(shape.member(split(change.path, ".")[0]), change.path);
  };
  std::sort(fields.begin(), fields.end(),
            [&](const FieldChange& a, const FieldChange& b) { return place(a) < place(b); });
}

// By path, and then with the most keys first.
std::vector<KeyedChanges> groupKeys(ChangesByKey byKey, const Tree& actual) {
  std::map<std::string_view, const Tree*> rejections;
  for (const Tree& node : actual["rejections"]) rejections[node.key()] = &node;
  std::map<KeyedChanges, std::vector<std::string>> keysOf;
  for (auto& [place, fields] : byKey) {
    std::sort(fields.begin(), fields.end());
    keysOf[{place.first, fields, laterRejection(rejections[place.second], fields)}].emplace_back(place.second);
  }
  std::vector<KeyedChanges> groups;
  for (const auto& [keyed, keys] : keysOf) groups.push_back({keyed.path, keyed.fields, keyed.note, keys});
  std::stable_sort(groups.begin(), groups.end(), [](const KeyedChanges& a, const KeyedChanges& b) {
    return std::forward_as_tuple(a.path, b.keys.size(), a.keys) < std::forward_as_tuple(b.path, a.keys.size(), b.keys);
  });
  return groups;
}

// "12 nodes agree.", where only some of the expected statuses differ.
std::string agreeingNodes(const std::vector<KeyedChanges>& groups, const Tree& expected) {
  std::size_t differing = 0;
  for (const KeyedChanges& keyed : groups) {
    const FieldChange& first = keyed.fields.front();
    const bool isExtra = first.path.empty() && first.expected == "(none)";
    if (keyed.path == "diagnosis.nodeToStatus" && !isExtra) differing += keyed.keys.size();
  }
  const std::size_t stated = expected["diagnosis"]["nodeToStatus"].size();
  if (differing == 0 || stated <= differing) return "";
  const std::size_t agreeing = stated - differing;
  return concat(counted(agreeing, "node"), agreeing == 1 ? " agrees." : " agree.");
}

}  // namespace

EntryChanges changesOf(const diff::Entry& entry, const DiffContext& context, bool wide) {
  if (entry.differences[0].path.empty()) return presenceChange(entry, context);
  const auto changed = [&](std::string_view field) {
    return std::any_of(entry.differences.begin(), entry.differences.end(),
                       [&](const diff::Difference& difference) { return difference.path[0] == field; });
  };
  const bool resultChanged = changed("result");
  const bool messageChanged = changed("message");
  EntryChanges changes;
  ChangesByKey byKey;
  for (const diff::Difference& difference : entry.differences) {
    const Path path = difference.path;
    if (!wide && resultChanged && followsFromResult(path[0])) continue;
    if (!wide && messageChanged && echoesMessage(path.back())) continue;
    const std::size_t steps = stepsToKey(*entry.shape, path);
    if (steps == path.size()) {
      changes.fields.push_back(changeAt(path, difference, context.view, wide));
    } else {
      byKey[{join(path.first(steps), "."), path[steps]}].push_back(
          changeAt(path.subspan(steps + 1), difference, context.view, wide));
    }
  }
  sortByShape(changes.fields, *entry.shape);
  changes.keyed = groupKeys(std::move(byKey), *entry.actual);
  changes.note = agreeingNodes(changes.keyed, *entry.expected);
  return changes;
}

void printChanges(Page& page, const EntryChanges& changes, const DiffContext& context, bool wide) {
  printFieldChanges(page, changes.fields, 2, wide);
  const std::size_t shown = wide ? changes.keyed.size() : std::min(changes.keyed.size(), kMostKeyGroups);
  for (const KeyedChanges& keyed : std::span(changes.keyed).first(shown)) {
    page.paragraph(concat(keyed.path, ": ", nameKeys(keyed.keys, context, wide)), 2, 4);
    printFieldChanges(page, keyed.fields, 4, wide);
    if (!keyed.note.empty()) page.paragraph(keyed.note, 4);
  }
  printChangesLeftOut(page, changes.keyed.size() - shown);
  if (!changes.note.empty()) page.paragraph({changes.note, Style::Dim}, 2);
}

}  // namespace ksched::render
