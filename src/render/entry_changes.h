#pragma once

#include <string>
#include <vector>

#include "diff/compare.h"
#include "page/page.h"
#include "render/diff_context.h"
#include "render/field_changes.h"

// The differences of one pod, gang or vpod, in words.
namespace ksched::render {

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

EntryChanges changesOf(const diff::Entry& entry, const DiffContext& context, bool wide);
void printChanges(Page& page, const EntryChanges& changes, const DiffContext& context, bool wide);

}  // namespace ksched::render
