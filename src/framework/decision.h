#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "framework/cycle.h"
#include "outcome/pod_outcome.h"

namespace ksched {

struct PluginScores {
  Symbol plugin;
  std::vector<std::int64_t> weighted;  // one for each feasible node
};

// What one cycle found. Its `cycle` refers to the cluster as it was, so report or explain it before applying an Edit.
struct Decision {
  std::unique_ptr<Cycle> cycle;

  outcome::Result result = outcome::Result::Unschedulable;  // or Scheduled, Waiting, Error
  std::string message;
  std::vector<Symbol> unschedulablePlugins;

  Failure failure;
  std::string postFilterMsg;
  std::optional<Symbol> nominate;  // for a pod that failed: unset keeps its nomination, an empty name clears it
  std::vector<PodId> victims;

  std::vector<NodeId> feasible;      // in the order found
  std::vector<PluginScores> scores;  // empty with one feasible node
  std::vector<std::int64_t> totals;
  NodeId node;        // also set if Reserve or Permit then rejected the pod
  Status lateStatus;  // that rejection, or Permit's Wait
  Duration timeout;   // of the wait

  // To carry the decision out, the scheduler applies `effects`. It also places a Scheduled or Waiting pod and applies
  // `reservations`, evicts the victims, and calls unreserve() for a pod that `lateStatus` rejects.
  Effects effects;
  Edits reservations;
};

}  // namespace ksched
