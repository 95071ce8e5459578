#include "render/diff_context.h"

#include <algorithm>
#include <map>

#include "base/phrases.h"
#include "base/text.h"
#include "diff/outcome_shape.h"

namespace ksched::render {

std::string_view nounOf(std::string_view section) { return diff::outcomeShape().member(section)->noun; }

std::string nameEntries(const std::vector<const diff::Entry*>& entries, const DiffContext& context, bool wide) {
  constexpr std::size_t kMostNames = 4;
  if (entries.size() == 1) return std::string(entries[0]->key.empty() ? entries[0]->section : entries[0]->key);
  std::map<std::string, std::vector<std::string>> keysOf;
  for (const diff::Entry* entry : entries) keysOf[wide ? "" : context.workloadOf(*entry)].emplace_back(entry->key);
  std::vector<std::string> names;
  for (const auto& [workload, keys] : keysOf) {
    if (workload.empty() || keys.size() == 1) {
      names.insert(names.end(), keys.begin(), keys.end());
    } else {
      names.push_back(concat(counted(keys.size(), nounOf(entries[0]->section)), " of ", workload));
    }
  }
  std::sort(names.begin(), names.end());
  if (wide || names.size() <= kMostNames) return join(names, ", ");
  return concat(counted(entries.size(), nounOf(entries[0]->section)), ": ", someOf(names));
}

std::string nameKeys(const std::vector<std::string>& keys, const DiffContext& context, bool wide) {
  constexpr std::size_t kMostKeys = 6;
  if (wide || keys.size() <= kMostKeys) return join(keys, ", ");
  const std::string label = context.labelOf(keys);
  return label.empty() ? someOf(keys, kMostKeys) : concat(counted(keys.size(), "node"), " (all of ", label, ')');
}

}  // namespace ksched::render
