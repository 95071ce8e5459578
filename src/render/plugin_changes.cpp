#include "render/plugin_changes.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/lists.h"
#include "diff/compare.h"
#include "diff/difference.h"
#include "render/field_changes.h"

namespace ksched::render {
namespace {

// What one plugin does only on one side.
struct PluginChange {
  std::string plugin;
  char sign;
  std::string what;

  auto operator<=>(const PluginChange&) const = default;
};

// The plugins that a name, a list or a node's status holds, with every option of a `$oneOf`.
std::vector<std::string> pluginsIn(const doc::Tree& value) {
  if (const doc::Tree* options = diff::oneOfIn(value)) return pluginsIn(*options);
  if (value.isObject()) return pluginsIn(value["failedPlugin"]);
  std::vector<std::string> names;
  if (!value.text().empty()) names.push_back(value.text());
  for (const doc::Tree& item : value) {
    for (std::string& name : pluginsIn(item)) names.push_back(std::move(name));
  }
  return names;
}

std::vector<PluginChange> pluginChanges(const diff::Difference& difference) {
  const std::vector<std::string> expected = pluginsIn(*difference.expected);
  const std::vector<std::string> actual = pluginsIn(*difference.actual);
  const std::string_view field = difference.path[0] == "diagnosis" ? difference.path[1] : difference.path[0];
  std::vector<PluginChange> changes;
  const auto addOwn = [&](char sign, const std::vector<std::string>& own, const std::vector<std::string>& other) {
    const std::string instead = concat(sign == '-' ? "now " : "was ", other.empty() ? "none" : join(other, " or "));
    for (const std::string& plugin : own) {
      if (contains(other, plugin)) continue;
      changes.push_back(
          {plugin, sign, field == "nodeToStatus" ? concat("failedPlugin (", instead, ')') : std::string(field)});
    }
  };
  addOwn('-', expected, actual);
  addOwn('+', actual, expected);
  if (changes.empty()) {
    changes.push_back({actual.empty() ? "(no plugin)" : actual.front(), '~',
                       concat(field, " (was [", join(expected, ", "), "], now [", join(actual, ", "), "])")});
  }
  return changes;
}

// Empty for `unschedulablePlugins`.
std::string_view nodeOf(const diff::Difference& difference) {
  const std::size_t step = difference.path[0] == "diagnosis" ? 2 : 1;
  return step < difference.path.size() ? difference.path[step] : "";
}

std::map<PluginChange, std::set<std::string>> nodesByChange(const diff::Entry& entry) {
  std::map<PluginChange, std::set<std::string>> nodes;
  for (const diff::Difference& difference : entry.differences) {
    if (difference.path.empty() || difference.path[0] == "result") continue;
    for (const PluginChange& change : pluginChanges(difference)) nodes[change].emplace(nodeOf(difference));
  }
  return nodes;
}

}  // namespace

void printByPlugin(Page& page, const diff::Comparison& comparison, const DiffContext& context, bool wide) {
  constexpr std::size_t kMostRows = 12;
  std::map<std::pair<PluginChange, std::vector<std::string>>, std::vector<const diff::Entry*>> podsOf;
  // Entries that share their differences have the same rows.
  std::unordered_map<const void*, std::vector<std::vector<const diff::Entry*>*>> rowsOf;
  for (const diff::Entry& entry : comparison) {
    const auto [rows, isFirst] = rowsOf.try_emplace(entry.differences.identity());
    if (isFirst) {
      for (const auto& [change, nodes] : nodesByChange(entry))
        rows->second.push_back(&podsOf[{change, {nodes.begin(), nodes.end()}}]);
    }
    for (std::vector<const diff::Entry*>* pods : rows->second) pods->push_back(&entry);
  }
  std::map<std::string, Table> tables;
  for (const auto& [row, pods] : podsOf) {
    const auto& [change, nodes] = row;
    Table& table = tables.try_emplace(change.plugin, Table{.columns = {{}, {}, {}}}).first->second;
    table.rows.push_back({Text(concat(change.sign, ' ', change.what), change.sign == '+' ? Style::Good : Style::Bad),
                          nameEntries(pods, context, wide), nameKeys(nodes, context, wide)});
  }
  for (auto& [plugin, table] : tables) {
    const std::size_t leftOut = wide ? 0 : table.rows.size() - std::min(table.rows.size(), kMostRows);
    table.rows.resize(table.rows.size() - leftOut);
    page.gap();
    page.line({plugin, Style::Bold});
    page.table(table, 2);
    printChangesLeftOut(page, leftOut);
  }
}

}  // namespace ksched::render
