#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/lists.h"
#include "framework/plugin.h"

namespace ksched {

enum class Point : std::uint8_t {
  PreEnqueue,
  QueueSort,
  PreFilter,
  Filter,
  PostFilter,
  PreScore,
  Score,
  Reserve,
  Permit,
  PreBind,
  Bind,
  PostBind,
};
constexpr std::array<std::string_view, 12> namesOf(Point) {
  return {"PreEnqueue", "QueueSort", "PreFilter", "Filter",  "PostFilter", "PreScore",
          "Score",      "Reserve",   "Permit",    "PreBind", "Bind",       "PostBind"};
}

// The plugins that one schedulerName runs, in order.
struct Profile {
  Symbol schedulerName;
  std::vector<Symbol> allSchedulerNames;      // of this profile and of those that share its queue
  std::int32_t percentageOfNodesToScore = 0;  // 0: by the cluster's size
  std::vector<std::shared_ptr<const Plugin>> plugins;
  std::array<std::vector<const Plugin*>, namesOf(Point{}).size()> enabled;
  std::unordered_map<Symbol, std::int64_t> scoreWeights;
  bool partial = false;  // it has a plugin or an extender that we do not model
  // The node to take for a pod, if it is among those tied. Comparing two runs, a tie must not cascade into later pods.
  std::shared_ptr<const std::unordered_map<api::NamespacedName, Symbol>> tieChoices;

  const std::vector<const Plugin*>& at(Point point) const { return enabled[static_cast<std::size_t>(point)]; }
  bool runs(Point point, const Plugin& plugin) const { return contains(at(point), &plugin); }
  // Null unless the profile has a plugin of that type.
  template <class PluginType>
  const PluginType* plugin() const {
    for (const auto& candidate : plugins) {
      if (const auto* typed = dynamic_cast<const PluginType*>(candidate.get())) return typed;
    }
    return nullptr;
  }
};

}  // namespace ksched
