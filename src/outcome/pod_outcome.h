#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/object.h"
#include "base/symbol.h"
#include "doc/tree.h"
#include "outcome/by_node.h"
#include "outcome/fix.h"
#include "outcome/scale_up.h"
#include "outcome/status.h"

// Lists of nodes are in the order of their names, and lists of pods in that of their keys.
namespace ksched::outcome {

enum class Result : std::uint8_t { Scheduled, Unschedulable, Gated, Waiting, Error, Refused, Skipped };
constexpr std::array<std::string_view, 7> namesOf(Result) {
  return {"Scheduled", "Unschedulable", "Gated", "Waiting", "Error", "Refused", "Skipped"};
}

// How much of a cycle is reported.
enum class Detail : std::uint8_t {
  Brief,
  Ties,  // adds bestNodes
  Full,  // adds feasibleNodes, scores, rejections and nodeToStatus
};

struct Diagnosis {
  std::vector<Symbol> unschedulablePlugins;
  std::string preEnqueueMsg;
  std::string preFilterMsg;
  std::string postFilterMsg;
  ByNode<Status> nodeToStatus;
};

struct NodeScore {
  std::int64_t total = 0;
  std::vector<std::pair<Symbol, std::int64_t>> plugins;  // normalized and weighted

  bool operator==(const NodeScore&) const = default;
};

struct Preemption {
  Symbol nominatedNode;
  std::vector<api::NamespacedName> victims;
};

struct QueueHistory;  // outcome/queue_history.h

struct PodOutcome {
  api::NamespacedName key;
  Result result = Result::Skipped;
  bool partial = false;
  Symbol node;
  std::string message;
  std::string firstMessage;
  Diagnosis diagnosis;
  std::vector<Symbol> bestNodes;
  std::vector<Symbol> feasibleNodes;
  ByNode<NodeScore> scores;
  ByNode<std::vector<Symbol>> rejections;  // plugins, in pipeline order
  std::optional<Preemption> preemption;
  std::shared_ptr<const ScaleUp> scaleUp;
  std::vector<Fix> fixes;
  std::shared_ptr<const doc::Tree> explanation;  // what `explain` says of it
  std::shared_ptr<const QueueHistory> history;   // replay only
};

}  // namespace ksched::outcome
