#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/object.h"
#include "api/plugin_args.h"
#include "api/well_known.h"
#include "release/release.h"

// KubeSchedulerConfiguration. It is read before the release is known, so its mistakes are kept and raised later.
namespace ksched::api {

// Why kube-scheduler would not start, in its words.
struct ConfigMistake {
  Origin origin;
  std::string text;
  // It is a mistake only in a release that has all of `with` and none of `without`.
  std::vector<release::Behaviour> with;
  std::vector<release::Behaviour> without;
  std::string remedy;  // our words
};
using ConfigMistakes = std::vector<ConfigMistake>;

struct PluginEntry {
  Symbol name;
  std::int32_t weight = 0;
  Origin origin;

  bool operator==(const PluginEntry& other) const { return name == other.name && weight == other.weight; }
};

struct PluginSet {
  std::vector<PluginEntry> enabled;
  std::vector<PluginEntry> disabled;

  bool operator==(const PluginSet&) const = default;
};

// One entry of pluginConfig. Its arguments are in the profile's `args`.
struct ConfiguredPlugin {
  Symbol name;
  ConfigMistakes atStart;  // raised only if the plugin is enabled
};

struct ProfileConfig {
  Symbol schedulerName = kDefaultScheduler;
  std::optional<std::int32_t> percentageOfNodesToScore;
  std::map<std::string, PluginSet, std::less<>> plugins;  // by field name: "multiPoint", "preFilter"
  std::vector<ConfiguredPlugin> pluginConfig;
  PluginArgs args;
  Origin origin;
};

struct Extender {
  std::string urlPrefix;
  std::vector<Symbol> ignoredResources;  // managedResources with ignoredByScheduler
};

struct SchedulerConfig : ObjectOf<SchedulerConfig> {
  static constexpr Kind kKind{"kubescheduler.config.k8s.io/v1", "KubeSchedulerConfiguration", "", false};

  std::int32_t percentageOfNodesToScore = 0;
  std::int64_t podInitialBackoffSeconds = 1;
  std::int64_t podMaxBackoffSeconds = 10;
  std::vector<ProfileConfig> profiles{ProfileConfig{}};
  std::vector<Extender> extenders;

  std::string json;  // the document without its credentials, for a snapshot to save

  ConfigMistakes unknownFields;
  ConfigMistakes invalidFields;
};

}  // namespace ksched::api
