#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "api/config.h"
#include "api/field_error.h"
#include "api/resource_list.h"
#include "base/text.h"
#include "doc/parse.h"
#include "doc/text_writer.h"
#include "load/config_args.h"
#include "load/config_node.h"
#include "load/kinds.h"
#include "release/behaviour.h"

namespace ksched::load {
namespace {

using release::Behaviour;

struct PluginSetField {
  std::string_view name;
  std::optional<Behaviour> needs;
};

constexpr auto kPluginSetFields = std::to_array<PluginSetField>({
    {"multiPoint"},
    {"preEnqueue"},
    {"queueSort"},
    {"preFilter"},
    {"filter"},
    {"postFilter"},
    {"preScore"},
    {"score"},
    {"reserve"},
    {"permit"},
    {"preBind"},
    {"bind"},
    {"postBind"},
    {"placementGenerate", Behaviour::ConfigHasPlacementPoints},
    {"placementScore", Behaviour::ConfigHasPlacementPoints},
    {"podGroupPostFilter", Behaviour::ConfigHasPodGroupPostFilter},
    {"placementFeasible", Behaviour::ConfigHasPlacementFeasible},
});

void checkConfigVersion(const ConfigNode& root) {
  const api::Kind& kind = api::SchedulerConfig::kKind;
  const std::string_view name = root["kind"].text();
  const std::string_view version = root["apiVersion"].text();
  if (name == kind.name && version == kind.apiVersion) return;
  throw InputError(root["apiVersion"].origin(),
                   concat("no kind ", goQuoted(name), " is registered for version ", goQuoted(version),
                          ": a configuration is a ", kind.name, " of ", kind.apiVersion));
}

void checkClientConnection(const ConfigNode& client) {
  client.checkTypes(doc::Type::String, {"kubeconfig", "acceptContentTypes", "contentType"});
  client.checkTypes(doc::Type::Number, {"qps"});
  if (const std::int32_t burst = client["burst"].int32().value_or(0); burst < 0) {
    client["burst"].invalid(burst, "must be non-negative");
  }
}

void checkLeaderElection(const ConfigNode& election) {
  election.checkTypes(doc::Type::String, {"resourceName", "resourceNamespace"});
  const std::string_view lock = election["resourceLock"].text();
  const bool elects = election["leaderElect"].boolean().value_or(true);
  const auto period = [&](std::string_view name, Duration usual) {
    const Duration value = election[name].duration().value_or(Duration{});
    if (elects && value < Duration{}) election[name].invalid(toString(value), "must be greater than zero");
    return value == Duration{} ? usual : value;
  };
  const Duration lease = period("leaseDuration", seconds(15));
  const Duration renew = period("renewDeadline", seconds(10));
  period("retryPeriod", seconds(2));
  if (!elects) return;
  if (lease <= renew) {
    election["leaseDuration"].invalid(toString(renew), "must be greater than `RenewDeadline`");
  }
  if (!lock.empty() && lock != "leases") {
    election["resourceLock"].invalid(lock, R"(resourceLock value must be "leases")");
  }
}

std::optional<std::int32_t> readPercentage(const ConfigNode& node) {
  const std::optional<std::int32_t> value = node.int32();
  if (value && (*value < 0 || *value > 100)) node.invalid(*value, "not in valid range [0-100]");
  return value;
}

void checkPluginIsCurrent(const ConfigNode& entry) {
  const std::string_view name = entry["name"].text();
  if (name != "AzureDiskLimits" && name != "CinderLimits" && name != "EBSLimits" && name != "GCEPDLimits") return;
  const std::string version = goQuoted(api::SchedulerConfig::kKind.apiVersion);
  const std::string detail =
      concat(R"(was invalid in version "v1" (KubeSchedulerConfiguration is version )", version, ')');
  entry.invalid(name, detail).with = {Behaviour::ConfigRefusesInTreeLimitPlugins};
}

std::vector<api::PluginEntry> readPluginEntries(const ConfigNode& list) {
  std::vector<api::PluginEntry> entries;
  for (const ConfigNode& entry : list.items()) {
    entries.push_back({entry["name"].symbol(), entry["weight"].int32().value_or(0), entry.origin()});
  }
  return entries;
}

// Only a profile that is `alone` has a default name.
api::ProfileConfig readProfile(const ConfigNode& node, bool alone, api::SchedulerConfig& config) {
  api::ProfileConfig profile;
  profile.origin = node.origin();
  const ConfigNode name = node["schedulerName"];
  if (name.isSet() || !alone) profile.schedulerName = name.symbol();
  if (profile.schedulerName.empty()) name.mistake(api::requiredValue(name.path()));
  profile.percentageOfNodesToScore = readPercentage(node["percentageOfNodesToScore"]);
  node["percentageOfPlacementsToScore"].knownOnlyWith(Behaviour::ConfigHasPlacementFeasible, config.unknownFields);

  for (const PluginSetField& field : kPluginSetFields) {
    const ConfigNode set = node["plugins"][field.name];
    if (field.needs) set.knownOnlyWith(*field.needs, config.unknownFields);
    profile.plugins[std::string(field.name)] = {readPluginEntries(set["enabled"]), readPluginEntries(set["disabled"])};
    if (field.name == "multiPoint") continue;
    for (const ConfigNode& entry : set["enabled"].items()) checkPluginIsCurrent(entry);
  }

  std::set<std::string_view> configured;
  for (const ConfigNode& entry : node["pluginConfig"].items()) {
    const std::string_view plugin = entry["name"].text();
    if (!configured.insert(plugin).second) entry.mistake(api::duplicateValue(entry.path(), plugin));
    checkPluginIsCurrent(entry);
    readPluginConfig(entry, profile, config);
  }
  return profile;
}

std::string entriesAsJson(const std::vector<api::PluginEntry>& entries) {
  std::vector<std::string> items;
  items.reserve(entries.size());
  for (const api::PluginEntry& entry : entries) {
    items.push_back(concat(R"({"Name":)", goQuoted(entry.name.text()), R"(,"Weight":)", entry.weight, '}'));
  }
  return items.empty() ? "null" : concat('[', join(items, ","), ']');
}

void checkCommonQueueSort(const std::vector<ConfigNode>& nodes, const std::vector<api::ProfileConfig>& profiles) {
  const api::PluginSet& first = profiles.front().plugins.at("queueSort");
  if (first.enabled.size() > 1) {
    const ConfigNode set = nodes.front()["plugins"]["queueSort"];
    set.mistake(api::invalidValue(set.path() + ".Enabled", static_cast<std::int64_t>(first.enabled.size()),
                                  "only one queue sort plugin can be enabled"));
  }
  for (std::size_t i = 1; i < profiles.size(); ++i) {
    if (profiles[i].plugins.at("queueSort") == first) continue;
    const ConfigNode set = nodes[i]["plugins"]["queueSort"];
    const api::PluginSet& own = profiles[i].plugins.at("queueSort");
    const std::string printed =
        concat(R"({"Enabled":)", entriesAsJson(own.enabled), R"(,"Disabled":)", entriesAsJson(own.disabled), '}');
    set.mistake(api::invalidPrintedValue(set.path(), printed, "must be the same for all profiles"));
  }
}

void readProfiles(const ConfigNode& list, api::SchedulerConfig& config) {
  const std::vector<ConfigNode> nodes = list.items();
  if (nodes.empty()) return;
  config.profiles.clear();
  std::set<std::string_view> names;
  for (const ConfigNode& node : nodes) {
    config.profiles.push_back(readProfile(node, nodes.size() == 1, config));
    if (names.insert(config.profiles.back().schedulerName.text()).second) continue;
    node["schedulerName"].mistake(node.path() + ".schedulerName: Duplicate value: {}");
  }
  checkCommonQueueSort(nodes, config.profiles);
}

void readBackoff(const ConfigNode& root, api::SchedulerConfig& config) {
  const ConfigNode initial = root["podInitialBackoffSeconds"];
  const ConfigNode longest = root["podMaxBackoffSeconds"];
  config.podInitialBackoffSeconds = initial.int64().value_or(config.podInitialBackoffSeconds);
  config.podMaxBackoffSeconds = longest.int64().value_or(config.podMaxBackoffSeconds);
  if (config.podInitialBackoffSeconds <= 0) initial.invalid(config.podInitialBackoffSeconds, "must be greater than 0");
  if (config.podMaxBackoffSeconds < config.podInitialBackoffSeconds) {
    longest.invalid(config.podMaxBackoffSeconds, "must be greater than or equal to PodInitialBackoffSeconds");
  }
}

// A password or a token can stand in every other part of a URL.
std::string schemeAndHost(std::string_view url) {
  const std::size_t scheme = url.find("://");
  const std::size_t start = scheme == std::string_view::npos ? 0 : scheme + 3;
  const std::size_t at = url.rfind('@');
  const std::string_view rest = url.substr(at == std::string_view::npos || at < start ? start : at + 1);
  return concat(url.substr(0, start), rest.substr(0, rest.find_first_of("/?#")));
}

api::Extender readExtender(const ConfigNode& node, std::set<std::string_view>& managed) {
  node.checkTypes(doc::Type::String, {"filterVerb", "preemptVerb"});
  node.checkTypes(doc::Type::Bool, {"enableHTTPS", "nodeCacheCapable", "ignorable"});
  node["tlsConfig"].checkTypes(doc::Type::Bool, {"insecure"});
  node["tlsConfig"].checkTypes(doc::Type::String,
                               {"serverName", "certFile", "keyFile", "caFile", "certData", "keyData", "caData"});
  node["httpTimeout"].duration();
  const std::int64_t weight = node["weight"].int64().value_or(0);
  if (!node["prioritizeVerb"].text().empty() && weight <= 0) {
    node["weight"].invalid(weight, "must have a positive weight applied to it");
  }
  api::Extender extender{.urlPrefix = schemeAndHost(node["urlPrefix"].text())};
  for (const ConfigNode& resource : node["managedResources"].items()) {
    const ConfigNode name = resource["name"];
    const std::vector<std::string> faults = api::labelKeyFaults(name.text());
    for (const std::string& fault : faults) name.invalid(name.text(), fault);
    if (faults.empty() && !api::isExtendedResource(name.symbol())) {
      name.invalid(name.text(), "is an invalid extended resource name");
    }
    if (!managed.insert(name.text()).second) name.invalid(name.text(), "duplicate extender managed resource name");
    if (resource["ignoredByScheduler"].boolean().value_or(false)) extender.ignoredResources.push_back(name.symbol());
  }
  return extender;
}

void readExtenders(const ConfigNode& list, api::SchedulerConfig& config) {
  std::set<std::string_view> managed;
  int binders = 0;
  for (const ConfigNode& node : list.items()) {
    config.extenders.push_back(readExtender(node, managed));
    if (!node["bindVerb"].text().empty()) ++binders;
  }
  if (binders > 1) {
    list.invalid(concat("found ", binders, " extenders implementing bind"), "only one extender can implement bind");
  }
}

void addRepeatedKeys(const doc::Tree& tree, api::ConfigMistakes& out) {
  for (const doc::Tree& member : tree) {
    if (member.repeatsKey) {
      out.push_back({member.origin(), concat("key ", goQuoted(member.key()), " already set in map")});
    }
    addRepeatedKeys(member, out);
  }
}

doc::Tree withoutCredentials(doc::Tree document) {
  document.erase("clientConnection");
  if (doc::Tree* extenders = document.find("extenders")) {
    for (doc::Tree& extender : extenders->children()) {
      extender.erase("tlsConfig");
      if (extender["urlPrefix"].isString()) {
        extender.set("urlPrefix", doc::Tree::string(schemeAndHost(extender["urlPrefix"].text())));
      }
    }
  }
  if (doc::Tree* profiles = document.find("profiles")) {
    for (doc::Tree& profile : profiles->children()) {
      doc::Tree* plugins = profile.find("pluginConfig");
      if (plugins == nullptr) continue;
      for (doc::Tree& plugin : plugins->children()) {
        if (!readsArgsOf(plugin["name"].text())) plugin.erase("args");
      }
    }
  }
  return document;
}

// Throws InputError for what no release could decode. Other mistakes are kept in the result.
api::SchedulerConfig decodeConfig(const doc::Tree& document) {
  api::SchedulerConfig config;
  config.origin = document.origin();
  AskedFields asked;
  const ConfigNode root(document, "", asked, config.invalidFields);
  checkConfigVersion(root);
  root.checkTypes(doc::Type::Bool, {"enableProfiling", "enableContentionProfiling", "delayCacheUntilActive"});
  checkClientConnection(root["clientConnection"]);
  checkLeaderElection(root["leaderElection"]);
  if (const std::int32_t threads = root["parallelism"].int32().value_or(1); threads <= 0) {
    root["parallelism"].invalid(threads, "should be an integer value greater than zero");
  }
  readProfiles(root["profiles"], config);
  config.percentageOfNodesToScore = readPercentage(root["percentageOfNodesToScore"]).value_or(0);
  root["percentageOfPlacementsToScore"].knownOnlyWith(Behaviour::ConfigHasPlacementFeasible, config.unknownFields);
  readBackoff(root, config);
  readExtenders(root["extenders"], config);

  const api::ConfigMistakes unknown = unknownFieldsOf(document, asked);
  config.unknownFields.insert(config.unknownFields.begin(), unknown.begin(), unknown.end());
  addRepeatedKeys(document, config.unknownFields);
  config.json = doc::toString(withoutCredentials(document), doc::Format::Json);
  return config;
}

}  // namespace

Kinds configKinds() {
  return {{.kind = &api::SchedulerConfig::kKind,
           .fromTree = [](const doc::Tree& document) -> std::shared_ptr<api::Object> {
             return std::make_shared<api::SchedulerConfig>(decodeConfig(document));
           },
           .toTree =
               [](const api::Object& object) {
                 return doc::parseOneText(static_cast<const api::SchedulerConfig&>(object).json);
               }}};
}

}  // namespace ksched::load
