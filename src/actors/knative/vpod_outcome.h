#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/object.h"
#include "api/symbol_map.h"
#include "base/shared.h"
#include "base/symbol.h"
#include "cluster/edit.h"
#include "doc/writer.h"
#include "outcome/fix.h"
#include "outcome/pod_outcome.h"
#include "outcome/results.h"
#include "outcome/section.h"
#include "page/page.h"

// Lists of a StatefulSet's pods are in the order of their ordinals.
namespace ksched::outcome {

// The reason of any plugin whose Args cannot be read.
inline constexpr std::string_view kInvalidArguments = "invalid arguments";

struct VPodFailure {
  std::string_view failedPlugin;
  std::string_view reason;
};

struct VPodPluginScore {
  std::string_view plugin;
  std::uint64_t score = 0;   // weighted, as the real scheduler holds it
  std::int64_t penalty = 0;  // what the plugin takes off the best score, weighted; a bonus is negative
};

struct VPodScore {
  Symbol pod;
  std::uint64_t total = 0;
  std::vector<VPodPluginScore> plugins;
};

// The choice of a pod for one vreplica.
struct VPodStep {
  VPodAction action = VPodAction::Add;
  std::vector<std::pair<Symbol, VPodFailure>> rejections;
  std::vector<Symbol> feasiblePods;
  std::vector<Symbol> bestPods;
  std::vector<VPodScore> scores;
  std::optional<VPodFailure> scoreError;
};

struct VPodOutcome {
  api::NamespacedName key;
  VPodResult result = VPodResult::Scheduled;
  std::vector<std::pair<Symbol, std::int64_t>> placements;
  std::int64_t pending = 0;
  std::string message;
  std::optional<VPodStep> firstStep;
  std::optional<VPodStep> failedStep;
  std::vector<Fix> fixes;
  Shared<api::Labels> labels;
};

// `vpods` and `vpodScheduler`.
struct VReplicaOutcome final : Section {
  void write(doc::Writer& out) const override;
  void print(Page& page, bool wide) const override;
  void keep(const Selects& selects) override;
  std::vector<Finding> findings() const override;

  std::vector<VPodOutcome> vpods;  // in the order of their keys
  std::optional<std::int64_t> wantedReplicas;
};

inline constexpr std::size_t kVPodCounts = 6;

// "adapter-0=10, adapter-1=5"; without `wide`, at most kVPodCounts of them.
std::string listOfCounts(const std::vector<std::pair<Symbol, std::int64_t>>& counts, bool wide);
void printAutoscaler(Page& page, std::optional<std::int64_t> wantedReplicas);

}  // namespace ksched::outcome
