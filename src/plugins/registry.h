#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/plugin_args.h"
#include "framework/profile.h"
#include "release/release.h"

namespace ksched::plugins {

// Whose plugin the name Coscheduling means.
enum class GangScheduler : std::uint8_t { Auto, SchedulerPlugins, Koordinator };
constexpr std::array<std::string_view, 3> namesOf(GangScheduler) {
  return {"auto", "scheduler-plugins", "koordinator"};
}

// A plugin that some real scheduler has.
struct Entry {
  // An extension point that the real plugin implements.
  struct Extension {
    Point point;
    std::optional<release::Behaviour> needs;
  };

  std::string_view name;
  std::shared_ptr<Plugin> (*make)(const api::PluginArgs&) = nullptr;  // null if we do not model it
  std::vector<Extension> extensions;
  std::optional<release::Behaviour> needs;  // to exist at all
  std::optional<GangScheduler> dialect;

  bool extends(Point point, const release::Release& release) const;
};

// Null if that release has no such plugin. `dialect` is not Auto.
const Entry* findPlugin(std::string_view name, const release::Release& release, GangScheduler dialect);
// Of every release.
std::vector<std::string> pluginNames();

// Whether scheduler-plugins, Koordinator or the like has a plugin of that name which we do not model.
bool isKnownOutOfTree(std::string_view name);

}  // namespace ksched::plugins
