#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "framework/filter.h"

namespace ksched {

struct Context;       // framework/cycle.h
struct Cycle;         // framework/cycle.h
struct Failure;       // framework/cycle.h
struct Registration;  // framework/events.h

constexpr std::int64_t kMaxNodeScore = 100;

// What a plugin asks the scheduler to do once the step is over.
struct Effects {
  struct RejectedWaiter {
    PodId pod;
    Symbol plugin;
    std::string reason;
  };

  Edits edits;
  std::vector<PodId> activate;  // to the active queue
  std::vector<PodId> allow;     // waiting at Permit, and now free to bind
  std::vector<RejectedWaiter> reject;
  bool reorder = false;  // `edits` change how QueueSort compares pods that are already queued
};

// What QueueSort sees of a pod.
struct QueuedPod {
  PodId id;
  Time firstQueued;
  Time lastQueued;
};

// What PreScore, Score and NormalizeScore give together.
struct Scored {
  enum class Step : std::uint8_t { PreScore, Score };

  bool skipped = false;
  std::string error;  // ends the cycle
  Step failedStep = Step::Score;

  static Scored skip() { return {.skipped = true}; }
};

struct PostFilterResult {
  Status status{Code::Unschedulable};
  std::optional<Symbol> nominate;  // unset keeps the pod's nomination; an empty name clears it
  std::vector<PodId> victims;      // the scheduler evicts them
};

struct PermitResult {
  Status status;  // Code::Wait holds the pod, at most for `timeout`
  Duration timeout;
};

// A plugin holds its arguments and nothing else, so threads share it. What outlives a cycle is an object in the
// Cluster. Only the steps at which the profile enables the plugin are called.
class Plugin {
 public:
  virtual ~Plugin() = default;

  virtual Status preEnqueue(const Context& /*context*/, PodId /*pod*/, Effects& /*effects*/) const { return {}; }
  // QueueSort. The queue breaks ties by order of arrival.
  virtual bool goesFirst(const Cluster& /*cluster*/, const QueuedPod& /*a*/, const QueuedPod& /*b*/) const {
    return false;
  }

  // PreFilter and Filter.
  virtual Prepared prepareFilter(const Cycle& /*cycle*/, Effects& /*effects*/) const { return {}; }
  // Where the profile enables Filter without PreFilter. Only the filter of the result is used.
  virtual Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const {
    return prepareFilter(cycle, effects);
  }

  // For a pod that this plugin's PreEnqueue or PreFilter refused as a whole: what Filter::explain() gives for a node.
  virtual void explainRefusal(const Context& /*context*/, PodId /*pod*/, Evidence& /*out*/) const {}

  virtual PostFilterResult postFilter(Cycle& /*cycle*/, const Failure& /*failure*/, Effects& /*effects*/) const {
    return {};
  }

  // Writes a normalized score for each node into `scores`, which starts as zeros.
  virtual Scored score(const Cycle& /*cycle*/, std::span<const NodeId> /*nodes*/,
                       std::span<std::int64_t> /*scores*/) const {
    return {};
  }

  // Both see the cluster as it was before the pod was assumed. The scheduler takes the Edits of Reserve back if the
  // pod is rejected later, and then calls unreserve().
  virtual Status reserve(const Cycle& /*cycle*/, NodeId /*node*/, Edits& /*edits*/) const { return {}; }
  virtual PermitResult permit(const Cycle& /*cycle*/, NodeId /*node*/, Effects& /*effects*/) const { return {}; }
  virtual void unreserve(const Context& /*context*/, PodId /*pod*/, Effects& /*effects*/) const {}

  // Koordinator's additions to the framework, called on every plugin of the profile. nextPod() is asked before each
  // pop, and the pod it names is tried next, wherever it is queued. A refusal by beforePreFilter() is a PreFilter
  // rejection that precedes every plugin's PreFilter. afterPostFilter() follows PostFilter, whatever that returned.
  virtual PodId nextPod(const Context& /*context*/, Effects& /*effects*/) const { return {}; }
  virtual Status beforePreFilter(const Cycle& /*cycle*/, Effects& /*effects*/) const { return {}; }
  virtual void afterPostFilter(const Cycle& /*cycle*/, const Failure& /*failure*/, Effects& /*effects*/) const {}

  // The cluster events that may help a pod which this plugin rejected, each with its hint.
  virtual void registerEvents(const release::Release& /*release*/, std::vector<Registration>& /*out*/) const {}

  Symbol name;  // set with the profile
};

// The error of a plugin that runs without its Pre step. Each words its start in its own way.
inline std::string missingState(std::string_view verb, std::string_view step, const Plugin& plugin) {
  return concat(verb, " \"", step, plugin.name, "\" from cycleState: not found");
}

}  // namespace ksched
