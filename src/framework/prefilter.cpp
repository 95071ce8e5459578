#include "framework/prefilter.h"

#include <algorithm>
#include <iterator>

#include "base/lists.h"
#include "release/behaviour.h"

namespace ksched {
namespace {

void narrow(PreFiltered& result, Symbol plugin, std::vector<Symbol> names) {
  sortUnique(names, ByText());
  if (result.onlyNodes) {
    std::vector<Symbol> common;
    std::set_intersection(names.begin(), names.end(), result.onlyNodes->begin(), result.onlyNodes->end(),
                          std::back_inserter(common), ByText());
    names = std::move(common);
  }
  result.onlyNodes = std::move(names);
  result.narrowedBy.push_back(plugin);
  std::sort(result.narrowedBy.begin(), result.narrowedBy.end(), ByText());
}

Status noNodeLeft(const Cycle& cycle, const std::vector<Symbol>& plugins) {
  const bool unresolvable = cycle.release.has(release::Behaviour::EmptyNarrowingIsUnresolvable);
  return {unresolvable ? Code::UnschedulableAndUnresolvable : Code::Unschedulable,
          plugins.size() == 1 ? concat("node(s) didn't satisfy plugin ", plugins[0])
                              : concat("node(s) didn't satisfy plugin(s) [", join(plugins, " "), "] simultaneously")};
}

// Moves the filters of the plugins that are enabled at Filter from the idle list to the active one.
void activateFilters(Cycle& cycle, Effects& effects) {
  std::vector<Cycle::ActiveFilter>& idle = cycle.idleFilters;
  cycle.filters.reserve(cycle.profile.at(Point::Filter).size());
  for (const Plugin* plugin : cycle.profile.at(Point::Filter)) {
    std::unique_ptr<Filter> filter;
    const auto prepared =
        std::find_if(idle.begin(), idle.end(), [plugin](const auto& entry) { return entry.plugin == plugin; });
    if (prepared != idle.end()) {
      filter = std::move(prepared->filter);
    } else if (!cycle.profile.runs(Point::PreFilter, *plugin)) {
      filter = plugin->filterWithoutPreFilter(cycle, effects).filter;
    }
    if (filter) cycle.filters.push_back({plugin, std::move(filter)});
  }
  std::erase_if(idle, [](const Cycle::ActiveFilter& entry) { return entry.filter == nullptr; });
}

}  // namespace

PreFiltered runPreFilter(Cycle& cycle, Effects& effects) {
  for (const auto& plugin : cycle.profile.plugins) {
    if (Status status = plugin->beforePreFilter(cycle, effects); !status.ok()) {
      status.plugin = plugin->name;
      return {status};
    }
  }
  PreFiltered result;
  const std::vector<const Plugin*>& plugins = cycle.profile.at(Point::PreFilter);
  cycle.preFiltered.reserve(plugins.size());
  cycle.idleFilters.reserve(plugins.size());
  for (const Plugin* plugin : plugins) {
    Prepared prepared = plugin->prepareFilter(cycle, effects);
    cycle.preFiltered.push_back(plugin);
    if (prepared.filter) cycle.idleFilters.push_back({plugin, std::move(prepared.filter)});
    if (!prepared.status.ok()) {
      result.status = std::move(prepared.status);
      result.status.plugin = plugin->name;
      // Preemption may yet resolve a plain rejection, and then needs the other plugins' state.
      if (result.status.code == Code::Unschedulable) continue;
      return {result.status};
    }
    if (prepared.onlyNodes) {
      narrow(result, plugin->name, std::move(*prepared.onlyNodes));
      if (result.onlyNodes->empty()) {
        result.status = noNodeLeft(cycle, result.narrowedBy);
        break;
      }
    }
  }
  if (result.status.code != Code::UnschedulableAndUnresolvable) activateFilters(cycle, effects);
  return result;
}

}  // namespace ksched
