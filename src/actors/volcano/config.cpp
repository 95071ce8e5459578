#include "actors/volcano/config.h"

#include <algorithm>
#include <optional>

#include "api/config_map.h"
#include "api/container.h"
#include "api/gangs.h"
#include "api/quantity.h"
#include "api/volcano.h"
#include "api/workloads.h"
#include "base/input_error.h"
#include "base/lists.h"
#include "base/symbol.h"
#include "base/text.h"
#include "doc/parse.h"
#include "doc/tree.h"
#include "framework/plugin.h"

namespace ksched::volcano {

namespace {

void leaveOutOfVolcano(Warnings& warnings, std::string_view what) {
  addOnce(warnings, {"NotModelled", concat("Volcano's answers leave out ", what)});
}

// What Volcano falls back to. Its chart adds binpack.
Config builtIn() {
  return {{"enqueue", "allocate", "backfill"},
          {{{"priority"}, {"gang"}, {"conformance"}},
           {{"overcommit"}, {"drf"}, {"predicates"}, {"proportion"}, {"nodeorder"}}}};
}

Config::Plugin pluginIn(const doc::Tree& entry, Warnings& warnings) {
  Config::Plugin plugin{.name = entry["name"].text(),
                        .choosesVictims = entry["enablePreemptable"].asBool().value_or(true)};
  for (const doc::Tree& argument : entry["arguments"]) plugin.arguments[argument.key()] = argument.text();
  for (const doc::Tree& field : entry) {
    if (field.key().starts_with("enable") && field.key() != "enablePreemptable")
      leaveOutOfVolcano(warnings, concat("the setting ", field.key(), " of plugin ", plugin.name));
  }
  if (!contains(split("priority gang conformance overcommit drf predicates proportion capacity nodeorder binpack", " "),
                plugin.name))
    leaveOutOfVolcano(warnings, "the plugin " + plugin.name);
  return plugin;
}

Config configFrom(const doc::Tree& settings, Warnings& warnings) {
  Config config;
  for (std::string_view action : split(settings["actions"].text(), ",")) {
    action = trimmed(action);
    if (action == "shuffle") leaveOutOfVolcano(warnings, "the action shuffle");
    if (!contains(split("enqueue allocate backfill preempt reclaim shuffle", " "), action))
      throw InputError(concat("actions: there is no action ", goQuoted(action)));
    config.actions.emplace_back(action);
  }
  for (const doc::Tree& tier : settings["tiers"]) {
    std::vector<Config::Plugin>& plugins = config.tiers.emplace_back();
    for (const doc::Tree& entry : tier["plugins"]) plugins.push_back(pluginIn(entry, warnings));
  }
  return config;
}

void warnOfUse(const Cluster& cluster, const Config& config, Warnings& warnings) {
  const bool preempts = contains(config.actions, "preempt");
  if (!config.has("predicates"))
    leaveOutOfVolcano(warnings, "what kubelets do with pods that are placed without the plugin predicates");
  if ((preempts || contains(config.actions, "reclaim")) && config.has("capacity"))
    leaveOutOfVolcano(warnings, "how the plugin capacity chooses victims");
  for (const char* name : {"gang", "drf"}) {
    if (const Config::Plugin* plugin = config.plugin(name); preempts && plugin != nullptr && plugin->choosesVictims)
      leaveOutOfVolcano(warnings, concat("how the plugin ", name, " chooses victims"));
  }
  for (const auto* group : cluster.all<api::VolcanoPodGroup>()) {
    if (group->spec.hasSubGroups) leaveOutOfVolcano(warnings, "subGroupPolicy");
    if (!group->spec.topologyMode.empty()) leaveOutOfVolcano(warnings, "networkTopology");
  }
  for (const auto* job : cluster.all<api::VolcanoJob>()) {
    if (std::ranges::any_of(job->tasks, [](const auto& task) { return !task.dependsOn.empty(); }))
      leaveOutOfVolcano(warnings, "dependsOn");
  }
  for (const auto* deployment : cluster.all<api::Deployment>()) {
    for (const api::Container& container : deployment->spec.podTemplate.spec.containers) {
      const std::vector<std::string_view> parts = split(container.image.text(), "vc-scheduler:");
      if (parts.size() == 2 && !parts[1].starts_with("v1.15."))
        leaveOutOfVolcano(warnings, concat("what differs in its release ", parts[1], " from v1.15"));
    }
  }
}

}  // namespace

const Config::Plugin* Config::plugin(std::string_view name) const {
  for (const std::vector<Plugin>& tier : tiers) {
    if (const auto found = std::ranges::find(tier, name, &Plugin::name); found != tier.end()) return &*found;
  }
  return nullptr;
}

std::string_view Config::argument(std::string_view plugin, std::string_view name) const {
  const Plugin* owner = this->plugin(plugin);
  if (owner == nullptr) return "";
  const auto found = owner->arguments.find(name);
  return found != owner->arguments.end() ? std::string_view(found->second) : "";
}

double Config::number(std::string_view plugin, std::string_view name, double otherwise) const {
  const std::optional<api::Quantity> value = api::Quantity::parse(argument(plugin, name));
  return value ? static_cast<double>(value->nanos()) / 1e9 : otherwise;
}

Config configOf(const Cluster& cluster, Warnings& warnings) {
  Config config = builtIn();
  config.tiers.back().push_back({"binpack"});
  for (const auto* map : cluster.all<api::ConfigMap>()) {
    const Symbol* text = map->data.find(Symbol(api::kVolcanoConfigKey));
    try {
      if (text != nullptr) config = configFrom(doc::parseOneText(text->text(), api::kVolcanoConfigKey), warnings);
    } catch (const InputError& error) {
      warnings.push_back(
          {"BadObject", concat(describe(*map), ": ", error.what(),
                               "; Volcano then runs its built-in configuration, and so does this answer")});
      config = builtIn();
    }
  }
  warnOfUse(cluster, config, warnings);
  return config;
}

}  // namespace ksched::volcano
