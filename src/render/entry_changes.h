#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "diff/compare.h"
#include "render/differences.h"
#include "render/page.h"

// The differences of one pod, gang or vpod, in words.
namespace ksched::render {

struct FieldChange {
  std::string path;
  std::string expected;
  std::string actual;
  bool isProse = false;  // both are long text, which a word diff shows best

  auto operator<=>(const FieldChange&) const = default;
};

// The same changes under several keys of one map, such as nodes of `nodeToStatus`.
struct KeyedChanges {
  std::string path;
  std::vector<FieldChange> fields;
  std::string note;
  std::vector<std::string> keys;

  auto operator<=>(const KeyedChanges&) const = default;
};

struct EntryChanges {
  std::vector<FieldChange> fields;
  std::vector<KeyedChanges> keyed;
  std::string note;

  auto operator<=>(const EntryChanges&) const = default;
};

// Entries with equal changes.
struct ChangeGroup {
  EntryChanges changes;
  std::vector<const diff::Entry*> entries;
};

EntryChanges changesOf(const diff::Entry& entry, const DiffContext& context, bool wide);
void printChanges(Page& page, const EntryChanges& changes, const DiffContext& context, bool wide);

// "- Scheduled  + Unschedulable", or a word diff, after the path.
void printFieldChanges(Page& page, const std::vector<FieldChange>& changes, std::size_t indent, bool wide);
FieldChange textChange(std::string path, std::string expected, std::string actual);

// "shop/web-0", or "400 pods of Deployment shop/web".
std::string nameEntries(const std::vector<const diff::Entry*>& entries, const DiffContext& context, bool wide);
// "a, b", or "3,100 nodes (all of pool=web)".
std::string nameKeys(const std::vector<std::string>& keys, const DiffContext& context, bool wide);

// For `diff plugins`: all but the changes of `result`.
void printByPlugin(Page& page, const diff::Comparison& comparison, const DiffContext& context, bool wide);

}  // namespace ksched::render
