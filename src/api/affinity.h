#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/node_selector.h"
#include "api/selector.h"

// `required` and `preferred` stand for the API's ...DuringSchedulingIgnoredDuringExecution.
namespace ksched::api {

struct NodeAffinity {
  std::optional<NodeSelector> required;
  std::vector<PreferredSchedulingTerm> preferred;

  bool operator==(const NodeAffinity&) const = default;
};

struct PodAffinityTerm {
  std::optional<LabelSelector> labelSelector;
  std::vector<Symbol> namespaces;
  std::optional<LabelSelector> namespaceSelector;
  Symbol topologyKey;
  std::vector<Symbol> matchLabelKeys;
  std::vector<Symbol> mismatchLabelKeys;

  bool operator==(const PodAffinityTerm&) const = default;
};

struct WeightedPodAffinityTerm {
  std::int32_t weight = 0;
  PodAffinityTerm podAffinityTerm;

  bool operator==(const WeightedPodAffinityTerm&) const = default;
};

struct PodAffinity {
  std::vector<PodAffinityTerm> required;
  std::vector<WeightedPodAffinityTerm> preferred;

  bool operator==(const PodAffinity&) const = default;
};

struct Affinity {
  NodeAffinity nodeAffinity;
  PodAffinity podAffinity;
  PodAffinity podAntiAffinity;

  bool operator==(const Affinity&) const = default;
};

enum class WhenUnsatisfiable : std::uint8_t { DoNotSchedule, ScheduleAnyway };
constexpr std::array<std::string_view, 2> namesOf(WhenUnsatisfiable) { return {"DoNotSchedule", "ScheduleAnyway"}; }

enum class InclusionPolicy : std::uint8_t { Unset, Honor, Ignore };
constexpr std::array<std::string_view, 3> namesOf(InclusionPolicy) { return {"", "Honor", "Ignore"}; }

struct TopologySpreadConstraint {
  std::int32_t maxSkew = 0;
  Symbol topologyKey;
  WhenUnsatisfiable whenUnsatisfiable = WhenUnsatisfiable::DoNotSchedule;
  std::optional<LabelSelector> labelSelector;
  std::optional<std::int32_t> minDomains;
  InclusionPolicy nodeAffinityPolicy = InclusionPolicy::Unset;
  InclusionPolicy nodeTaintsPolicy = InclusionPolicy::Unset;
  std::vector<Symbol> matchLabelKeys;

  bool operator==(const TopologySpreadConstraint&) const = default;
};

}  // namespace ksched::api
