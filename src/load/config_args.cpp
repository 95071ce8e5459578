#include "load/config_args.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "api/field_error.h"
#include "base/text.h"
#include "release/behaviour.h"

namespace ksched::load {
namespace {

using release::Behaviour;

template <class Enum>
Enum readConfigChoice(const ConfigNode& node) {
  if (const std::optional<Enum> choice = parseEnum<Enum>(node.text())) return *choice;
  constexpr auto kNames = namesOf(Enum{});
  node.mistake(api::unsupportedValue(node.path(), node.text(), {kNames.begin(), kNames.end()}));
  return Enum{};
}

std::int32_t readUpTo(const ConfigNode& node, std::int32_t most, std::int32_t usual) {
  const std::int32_t value = node.int32().value_or(usual);
  if (value < 0 || value > most) node.invalid(value, concat("not in valid range [0, ", most, ']'));
  return value;
}

Symbol readLabelKey(const ConfigNode& node) {
  for (const std::string& fault : api::labelKeyFaults(node.text())) node.invalid(node.text(), fault);
  return node.symbol();
}

std::vector<api::ShapePoint> readShape(const ConfigNode& list) {
  const std::vector<ConfigNode> nodes = list.items();
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    const ConfigNode node = nodes[i]["utilization"];
    const std::int32_t value = node.int32().value_or(0);
    if (nodes[i - 1]["utilization"].int32().value_or(0) < value) continue;
    node.invalid(value, "values must be sorted in increasing order").with = {Behaviour::FieldErrorsReworded};
    node.invalid(value, "utilization values must be sorted in increasing order").without = {
        Behaviour::FieldErrorsReworded};
    break;
  }
  std::vector<api::ShapePoint> shape;
  shape.reserve(nodes.size());
  for (const ConfigNode& node : nodes) {
    shape.push_back({readUpTo(node["utilization"], 100, 0), readUpTo(node["score"], 10, 0)});
  }
  return shape;
}

api::WeightedResource readWeightedResource(const ConfigNode& node) {
  const std::int64_t weight = node["weight"].int64().value_or(0);
  return {node["name"].symbol(), weight == 0 ? 1 : weight};
}

// 1.36 moved the shape's errors under requestedToCapacityRatio, and tied that field to its strategy.
void readRatio(const ConfigNode& strategy, api::NodeResourcesFitArgs& fit) {
  const ConfigNode ratio = strategy["requestedToCapacityRatio"];
  const bool wanted = fit.strategy == api::ScoringStrategy::RequestedToCapacityRatio;
  if (!ratio.isSet()) {
    if (!wanted) return;
    // Earlier releases crash here.
    ratio.mistake(api::requiredValue(ratio.path(), "must be specified when type is RequestedToCapacityRatio"));
    return;
  }
  if (!wanted) {
    ratio.forbidden("must be nil when type is not RequestedToCapacityRatio").with = {
        Behaviour::ConfigRatioMatchesStrategy};
  }
  const auto readShapeUnder = [&](const ConfigNode& parent) {
    api::ConfigMistakes found;
    const ConfigNode shape = ratio["shape"].reportingAs(parent.path() + ".shape", found);
    fit.shape = readShape(shape);
    if (fit.shape.empty()) shape.mistake(api::requiredValue(shape.path(), "at least one point must be specified"));
    return found;
  };
  ratio.reportWithout(Behaviour::ConfigRatioMatchesStrategy, readShapeUnder(strategy));
  if (wanted) ratio.reportWith(Behaviour::ConfigRatioMatchesStrategy, readShapeUnder(ratio));
}

void readFitArgs(const ConfigNode& args, api::PluginArgs& out) {
  api::NodeResourcesFitArgs& fit = out.nodeResourcesFit;
  for (const ConfigNode& name : args["ignoredResources"].items()) fit.ignoredResources.push_back(readLabelKey(name));
  for (const ConfigNode& group : args["ignoredResourceGroups"].items()) {
    if (group.text().find('/') != std::string::npos) {
      group.invalid(group.text(), "resource group name can't contain '/'");
    }
    fit.ignoredResourceGroups.push_back(readLabelKey(group));
  }
  const ConfigNode strategy = args["scoringStrategy"];
  if (!strategy.isSet()) return;
  fit.strategy = readConfigChoice<api::ScoringStrategy>(strategy["type"]);
  const std::vector<ConfigNode> resources = strategy["resources"].items();
  if (!resources.empty()) fit.resources.clear();
  for (const ConfigNode& node : resources) {
    const api::WeightedResource& resource = fit.resources.emplace_back(readWeightedResource(node));
    if (resource.weight > 0 && resource.weight <= 100) continue;
    node["weight"].invalid(resource.weight,
                           concat("resource weight of ", resource.name, " not in valid range (0, 100]"));
  }
  readRatio(strategy, fit);
}

void readBalancedArgs(const ConfigNode& args, api::PluginArgs& out) {
  const std::vector<ConfigNode> nodes = args["resources"].items();
  if (!nodes.empty()) out.balancedAllocation.resources.clear();
  std::set<std::string_view> seen;
  for (const ConfigNode& node : nodes) {
    const api::WeightedResource& resource = out.balancedAllocation.resources.emplace_back(readWeightedResource(node));
    if (!seen.insert(resource.name.text()).second) {
      node.mistake(api::duplicateValue(node["name"].path(), resource.name.text()));
    }
    if (resource.weight != 1) node["weight"].invalid(resource.weight, "must be 1");
  }
}

std::vector<api::Requirement> readConfigRequirements(const ConfigNode& list) {
  std::vector<api::Requirement> requirements;
  for (const ConfigNode& node : list.items()) {
    api::Requirement& requirement = requirements.emplace_back();
    requirement.key = node["key"].symbol();
    requirement.op = readConfigChoice<api::SelectorOperator>(node["operator"]);
    for (const ConfigNode& value : node["values"].items()) requirement.values.push_back(value.symbol());
  }
  return requirements;
}

api::NodeSelectorTerm readConfigTerm(const ConfigNode& node, const std::string& errorPath) {
  api::NodeSelectorTerm term{readConfigRequirements(node["matchExpressions"]),
                             readConfigRequirements(node["matchFields"])};
  for (std::string& error : api::parseErrors(term, errorPath)) node.mistake(std::move(error));
  return term;
}

void readNodeAffinityArgs(const ConfigNode& args, api::PluginArgs& out) {
  api::NodeAffinity& added = out.nodeAffinity.addedAffinity;
  if (const ConfigNode required = args["addedAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
      required.isSet()) {
    api::NodeSelector& selector = added.required.emplace();
    for (const ConfigNode& term : required["nodeSelectorTerms"].items()) {
      selector.nodeSelectorTerms.push_back(readConfigTerm(term, term.path()));
    }
  }
  for (const ConfigNode& term : args["addedAffinity"]["preferredDuringSchedulingIgnoredDuringExecution"].items()) {
    added.preferred.push_back({term["weight"].int32().value_or(0), readConfigTerm(term["preference"], term.path())});
  }
}

// The scheduler does not validate a policy, and takes any word but Honor as Ignore.
api::InclusionPolicy readConfigPolicy(const ConfigNode& node) {
  if (!node.isSet()) return api::InclusionPolicy::Unset;
  return node.text() == "Honor" ? api::InclusionPolicy::Honor : api::InclusionPolicy::Ignore;
}

api::TopologySpreadConstraint readDefaultConstraint(const ConfigNode& node) {
  api::TopologySpreadConstraint constraint;
  constraint.maxSkew = node["maxSkew"].int32().value_or(0);
  if (constraint.maxSkew <= 0) node["maxSkew"].invalid(constraint.maxSkew, "not in valid range (0, inf)");
  const auto given = [](const ConfigNode& field) {
    if (field.text().empty()) field.mistake(api::requiredValue(field.path(), "can not be empty"));
    return !field.text().empty();
  };
  if (given(node["topologyKey"])) constraint.topologyKey = readLabelKey(node["topologyKey"]);
  if (given(node["whenUnsatisfiable"])) {
    constraint.whenUnsatisfiable = readConfigChoice<api::WhenUnsatisfiable>(node["whenUnsatisfiable"]);
  }
  if (const ConfigNode selector = node["labelSelector"]; selector.isSet()) {
    selector.forbidden("constraint must not define a selector, as they deduced for each pod");
  }
  constraint.minDomains = node["minDomains"].int32();
  constraint.nodeAffinityPolicy = readConfigPolicy(node["nodeAffinityPolicy"]);
  constraint.nodeTaintsPolicy = readConfigPolicy(node["nodeTaintsPolicy"]);
  for (const ConfigNode& key : node["matchLabelKeys"].items()) constraint.matchLabelKeys.push_back(key.symbol());
  return constraint;
}

void readSpreadArgs(const ConfigNode& args, api::PluginArgs& out) {
  const ConfigNode type = args["defaultingType"];
  const std::vector<ConfigNode> nodes = args["defaultConstraints"].items();
  out.podTopologySpread.systemDefaults = type.text().empty() || type.text() == "System";
  if (out.podTopologySpread.systemDefaults) {
    if (!nodes.empty()) type.invalid("System", "when .defaultConstraints are not empty");
  } else if (type.text() != "List") {
    type.mistake(api::unsupportedValue(type.path(), type.text(), {"System", "List"}));
  }
  std::set<std::string> seen;
  for (const ConfigNode& node : nodes) {
    out.podTopologySpread.defaultConstraints.push_back(readDefaultConstraint(node));
    const std::string pair = concat('{', node["topologyKey"].text(), ", ", node["whenUnsatisfiable"].text(), '}');
    if (!seen.insert(pair).second) node.mistake(api::duplicateValue(node.path(), pair));
  }
}

void readInterPodAffinityArgs(const ConfigNode& args, api::PluginArgs& out) {
  api::InterPodAffinityArgs& affinity = out.interPodAffinity;
  affinity.hardPodAffinityWeight = readUpTo(args["hardPodAffinityWeight"], 100, affinity.hardPodAffinityWeight);
  affinity.ignorePreferredTermsOfExistingPods = args["ignorePreferredTermsOfExistingPods"].boolean().value_or(false);
}

void readPreemptionArgs(const ConfigNode& args, api::PluginArgs& out) {
  auto& [share, count] = out.defaultPreemption;
  const ConfigNode percentage = args["minCandidateNodesPercentage"];
  const ConfigNode absolute = args["minCandidateNodesAbsolute"];
  share = readUpTo(percentage, 100, share);
  count = absolute.int32().value_or(count);
  if (count < 0) absolute.invalid(count, "not in valid range [0, inf)");
  if (share != 0 || count != 0) return;
  percentage.invalid(share, "cannot be zero at the same time as minCandidateNodesAbsolute");
  absolute.invalid(count, "cannot be zero at the same time as minCandidateNodesPercentage");
}

void readVolumeBindingArgs(const ConfigNode& args, api::PluginArgs& out) {
  if (const std::int64_t timeout = args["bindTimeoutSeconds"].int64().value_or(0); timeout < 0) {
    args["bindTimeoutSeconds"].invalid(timeout, "invalid BindTimeoutSeconds, should not be a negative value");
  }
  const ConfigNode shape = args["shape"];
  if (!shape.isSet()) return;
  api::ConfigMistakes ofPoints;
  out.volumeBinding.shape = readShape(shape.reportingAs(shape.path(), ofPoints));
  shape.reportWith(Behaviour::VolumeCapacityScores, std::move(ofPoints));
  std::vector<std::string> points;
  for (const auto& [utilization, score] : out.volumeBinding.shape) {
    points.push_back(concat(R"({"Utilization":)", utilization, R"(,"Score":)", score, '}'));
  }
  const std::string start = api::invalidPrintedValue(shape.path(), concat('[', join(points, ","), ']'),
                                                     "unexpected field `shape`, remove it or turn on the ");
  shape.mistake(start + "feature gate VolumeCapacityPriority").without = {Behaviour::VolumeCapacityScores,
                                                                          Behaviour::ConfigNamesStorageCapacityScoring};
  api::ConfigMistake& renamed = shape.mistake(start + "feature gate StorageCapacityScoring");
  renamed.with = {Behaviour::ConfigNamesStorageCapacityScoring};
  renamed.without = {Behaviour::VolumeCapacityScores};
}

struct TimeoutRule {
  Behaviour known;
  Behaviour allowed;
  std::string_view whyForbidden;
  Duration least;
  std::string_view whyInvalid;
};

void checkTimeout(const ConfigNode& node, const TimeoutRule& rule) {
  const std::optional<Duration> value = node.duration();
  if (!value) return;
  if (*value < rule.least) node.invalid(toString(*value), rule.whyInvalid).with = {rule.known, rule.allowed};
  api::ConfigMistake& forbidden = node.forbidden(rule.whyForbidden);
  forbidden.with = {rule.known};
  forbidden.without = {rule.allowed};
}

// Nothing here waits in real time, so the timeouts are only checked.
void checkDeviceArgs(const ConfigNode& args, api::PluginArgs& /*out*/) {
  checkTimeout(args["filterTimeout"], {Behaviour::ConfigHasDeviceArgs,
                                       Behaviour::ConfigAllowsFilterTimeout,
                                       "DRASchedulingFilterTimeout feature gate is disabled",
                                       {},
                                       "must be zero or positive"});
  checkTimeout(args["bindingTimeout"],
               {Behaviour::ConfigHasBindingTimeout, Behaviour::DeviceBindingConditions,
                "DRADeviceBindingConditions or DRAResourceClaimDeviceStatus feature gate is disabled", seconds(1),
                "must be at least 1 second"});
}

void readCoschedulingArgs(const ConfigNode& args, api::PluginArgs& out) {
  api::CoschedulingArgs& gang = out.coscheduling;
  const auto readCount = [](const ConfigNode& node) {
    const std::optional<std::int64_t> value = node.int64();
    if (value && *value < 0) node.invalid(*value, "must be greater than 0");
    return value;
  };
  gang.permitWaitingTimeSeconds = readCount(args["permitWaitingTimeSeconds"]);
  gang.podGroupBackoffSeconds = readCount(args["podGroupBackoffSeconds"]);
  gang.podGroupRejectPercentage = args["podGroupRejectPercentage"].int64();
  if (const std::int64_t share = gang.podGroupRejectPercentage.value_or(0); share < 0 || share > 100) {
    args["podGroupRejectPercentage"].invalid(share, "must be between 0 and 100");
  }

  gang.defaultTimeout = args["defaultTimeout"].duration();
  if (gang.defaultTimeout.value_or(Duration{}) < Duration{}) {
    args["defaultTimeout"].invalid(args["defaultTimeout"].text(), "must not be negative");
  }
  if (args["defaultMatchPolicy"].isSet()) gang.defaultMatchPolicy = args["defaultMatchPolicy"].symbol();
  gang.controllerWorkers = args["controllerWorkers"].int64();
  gang.skipCheckScheduleCycle = args["skipCheckScheduleCycle"].boolean();
  gang.enablePreemption = args["enablePreemption"].boolean();
  gang.awareNetworkTopology = args["awareNetworkTopology"].boolean();
}

struct ArgsReader {
  std::string_view plugin;
  void (*read)(const ConfigNode&, api::PluginArgs&);
  bool checkedAtStart = false;  // by the plugin itself, not with the rest of the file
};

constexpr auto kArgsReaders = std::to_array<ArgsReader>({
    {.plugin = "NodeResourcesFit", .read = readFitArgs, .checkedAtStart = true},
    {"NodeResourcesBalancedAllocation", readBalancedArgs},
    {"NodeAffinity", readNodeAffinityArgs},
    {"PodTopologySpread", readSpreadArgs},
    {"InterPodAffinity", readInterPodAffinityArgs},
    {"DefaultPreemption", readPreemptionArgs},
    {"VolumeBinding", readVolumeBindingArgs},
    {"DynamicResources", checkDeviceArgs},
    {.plugin = "Coscheduling", .read = readCoschedulingArgs, .checkedAtStart = true},
});

void checkArgsKind(const ConfigNode& args, std::string_view plugin, std::string_view context) {
  const std::string wanted = concat(plugin, "Args");
  const std::string_view usualVersion = api::SchedulerConfig::kKind.apiVersion;
  const std::string_view version = args["apiVersion"].isSet() ? args["apiVersion"].text() : usualVersion;
  const std::string_view kind = args["kind"].isSet() ? args["kind"].text() : wanted;
  if (version == usualVersion && kind == wanted) return;
  const std::string_view group = api::SchedulerConfig::kKind.group();
  const std::string cause =
      version == usualVersion
          ? concat("args for plugin ", plugin, " were not of type ", wanted, '.', group, ", got ", kind, '.', group)
          : concat("decoding args for plugin ", plugin, ": no kind ", goQuoted(kind), " is registered for version ",
                   goQuoted(version));
  throw InputError(args.origin(), concat(api::SchedulerConfig::kKind.name, ": ", context, cause));
}

void reportUnknownArgs(api::ConfigMistakes unknown, std::string_view plugin, std::string_view context,
                       api::SchedulerConfig& config) {
  std::string start =
      concat(context, "strict decoding error: decoding args for plugin ", plugin, ": strict decoding error: ");
  for (api::ConfigMistake& mistake : unknown) {
    if (mistake.text.ends_with(R"("deniedPGExpirationTimeSeconds")")) {
      mistake.remedy = "Today's plugin has podGroupBackoffSeconds in its place.";
    }
    if (plugin == "DynamicResources") mistake.with = {Behaviour::ConfigHasDeviceArgs};
    mistake.text.insert(0, std::exchange(start, ""));
    config.unknownFields.push_back(std::move(mistake));
  }
}

}  // namespace

bool readsArgsOf(std::string_view plugin) {
  return std::ranges::any_of(kArgsReaders, [plugin](const ArgsReader& one) { return plugin == one.plugin; });
}

void readPluginConfig(const ConfigNode& entry, api::ProfileConfig& profile, api::SchedulerConfig& config) {
  api::ConfiguredPlugin& plugin = profile.pluginConfig.emplace_back();
  plugin.name = entry["name"].symbol();
  const ConfigNode given = entry["args"];
  const auto* reader = std::find_if(kArgsReaders.begin(), kArgsReaders.end(),
                                    [&](const ArgsReader& one) { return plugin.name == one.plugin; });
  if (reader == kArgsReaders.end()) return;

  AskedFields asked;
  ConfigNode args(given.tree(), given.path(), asked, config.invalidFields);
  if (reader->checkedAtStart) args = args.reportingAs("", plugin.atStart);
  const std::string context = concat("decoding .", entry.path(), ": ");
  checkArgsKind(args, reader->plugin, context);
  reader->read(args, profile.args);
  api::ConfigMistakes unknown = unknownFieldsOf(given.tree(), asked);
  if (plugin.name == "DynamicResources") {
    args.reportingAs("", unknown)["bindingTimeout"].knownOnlyWith(Behaviour::ConfigHasBindingTimeout, unknown);
  }
  reportUnknownArgs(std::move(unknown), reader->plugin, context, config);
}

}  // namespace ksched::load
