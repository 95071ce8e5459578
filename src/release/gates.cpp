#include "release/gates.h"

#include <array>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"

namespace ksched::release {
namespace {

// The flag takes "kube:NAME", and a gate needs those that it depends on.
constexpr Version kComponentPrefixSince{31, 0};
constexpr Version kDependenciesSince{35, 0};
// Its gates are known only from draft release notes.
constexpr Version kTableIsIncompleteSince{38, 0};

// Besides every gate that starts with DRA or Scheduler.
constexpr auto kGatesOfScheduling = std::to_array<std::string_view>({
    "CSIMigrationPortworx",
    "CSIMigrationRBD",
    "CompositePodGroup",
    "DynamicResourceAllocation",
    "GangScheduling",
    "GenericWorkload",
    "InPlacePodVerticalScalingSchedulerPreemption",
    "InterPodAffinityHostnameFastPath",
    "NominatedNodeNameForExpectation",
    "PodDisruptionConditions",
    "PodGroupPreemptionPolicy",
    "TopologyAwareWorkloadScheduling",
    "WorkloadAwarePreemption",
});

bool isAboutScheduling(std::string_view name) {
  return name.starts_with("DRA") || name.starts_with("Scheduler") || contains(kGatesOfScheduling, name);
}

bool isLocked(GateStage stage) { return stage == GateStage::LockedOff || stage == GateStage::LockedOn; }
std::string_view boolText(bool value) { return value ? "true" : "false"; }

template <class... Parts>
[[noreturn]] void refuseGates(const Parts&... parts) {
  throw InputError(concat("--feature-gates: ", parts...));
}

bool parseGateValue(std::string_view name, std::string_view text) {
  if (const std::optional<bool> value = parseBool(text)) return *value;
  refuseGates("invalid value of ", name, '=', text, ", err: strconv.ParseBool: parsing ", goQuoted(text),
              ": invalid syntax");
}

std::map<std::string_view, bool> parseGateFlag(std::string_view flag, Version version) {
  std::map<std::string_view, bool> values;
  for (const std::string_view entry : split(flag, ",")) {
    if (trimmed(entry).empty()) continue;
    const std::size_t equals = entry.find('=');
    std::string_view name = trimmed(entry.substr(0, equals));
    if (const std::size_t colon = name.find(':'); colon != std::string_view::npos && version >= kComponentPrefixSince) {
      if (colon != 0 && !name.starts_with("kube:")) refuseGates("component not registered: ", name.substr(0, colon));
      name.remove_prefix(colon + 1);
    }
    if (equals == std::string_view::npos) refuseGates("missing bool value for ", name);
    values[name] = parseGateValue(name, trimmed(entry.substr(equals + 1)));
  }
  return values;
}

}  // namespace

Gates::Gates(Version version, std::string_view flag, bool outsideTable) : version_(version) {
  readDefaults();
  for (const auto& [name, value] : parseGateFlag(flag, version)) {
    if (name == "AllAlpha") {
      setUnnamed(GateStage::Alpha, value);
    } else if (name == "AllBeta") {
      setUnnamed(GateStage::BetaOff, value);
      setUnnamed(GateStage::BetaOn, value);
    } else if ((outsideTable || version >= kTableIsIncompleteSince) && !gates_.contains(name)) {
      unknown_.push_back({"NotModelled", concat("feature gate ", name, " is unknown to us, and is ignored")});
    } else {
      set(name, value);
    }
  }
  if (version >= kDependenciesSince) checkDependencies();
}

GateNames Gates::settable() const {
  GateNames names;
  for (const auto& [name, gate] : gates_) {
    if (gate.stage != GateStage::Removed && !isLocked(gate.stage)) names.insert(name);
  }
  return names;
}

void Gates::readDefaults() {
  for (const GateChange& change : gateChanges()) {
    if (change.minor > version_.minor) break;
    for (const std::string_view name : split(change.names, " ")) {
      Gate& gate = gates_[name];
      const GateStage stage = change.stage == GateStage::Removed ? gate.stage : change.stage;
      gate.byDefault = stage == GateStage::BetaOn || stage == GateStage::On || stage == GateStage::LockedOn;
      gate.enabled = gate.byDefault;
      gate.stage = change.stage;
    }
  }
}

void Gates::set(std::string_view name, bool value) {
  const auto found = gates_.find(name);
  if (found == gates_.end() || found->second.stage == GateStage::Removed) refuseUnknown(name);
  Gate& gate = found->second;
  if (isLocked(gate.stage) && value != gate.byDefault) {
    refuseGates("cannot set feature gate ", name, " to ", boolText(value), ", feature is locked to ",
                boolText(gate.byDefault));
  }
  gate.enabled = value;
  gate.named = true;
}

void Gates::setUnnamed(GateStage stage, bool value) {
  for (auto& [name, gate] : gates_) {
    if (gate.stage == stage && !gate.named) gate.enabled = value;
  }
}

void Gates::refuseUnknown(std::string_view name) const {
  std::vector<std::string> known;
  for (const auto& [other, gate] : gates_) {
    if (gate.stage != GateStage::Removed) known.emplace_back(other);
  }
  const std::vector<std::string> near = nearSpellings(name, known);
  std::string hint = near.empty() ? "" : concat(" (did you mean ", near.front(), "?)");
  for (const GateChange& change : gateChanges()) {
    const std::vector<std::string_view> names = split(change.names, " ");
    if (!contains(names, name)) continue;
    if (change.stage == GateStage::Removed) hint = concat(" (removed in 1.", change.minor, ')');
    if (change.minor > version_.minor) {
      if (!gates_.contains(name)) hint = concat(" (new in 1.", change.minor, ')');
      break;
    }
  }
  refuseGates("unrecognized feature gate: ", name, hint);
}

void Gates::checkDependencies() const {
  for (const GateDependency& dependency : gateDependencies()) {
    if (!enabled(dependency.gate)) continue;
    std::vector<std::string_view> disabled = split(dependency.needs, " ");
    std::erase_if(disabled, [&](std::string_view name) {
      const auto found = gates_.find(name);
      return found == gates_.end() || found->second.enabled || found->second.stage == GateStage::Removed;
    });
    if (disabled.empty()) continue;
    refuseGates(dependency.gate, " is enabled, but depends on features that are disabled: [", join(disabled, " "), ']');
  }
}

bool Gates::enabled(std::string_view name) const {
  const auto found = gates_.find(name);
  return found != gates_.end() && found->second.enabled;
}

Warnings Gates::warnings(const GateNames& modelled) const {
  Warnings out = unknown_;
  for (const auto& [name, gate] : gates_) {
    if (modelled.contains(name) || isLocked(gate.stage)) continue;
    if (isAboutScheduling(name) && gate.enabled != gate.byDefault) {
      out.push_back(
          {"NotModelled", concat("feature gate ", name, " is not modelled; the answer is that of its default, ",
                                 boolText(gate.byDefault))});
    } else if (gate.named) {
      out.push_back({"IgnoredGate",
                     concat("feature gate ", name, " is not modelled; ",
                            isAboutScheduling(name) ? "it is set to its default" : "the scheduler does not read it")});
    }
  }
  return out;
}

}  // namespace ksched::release
