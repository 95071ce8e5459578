#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/snapshot.h"
#include "api/timeline.h"
#include "api/well_known.h"

// What `--events` names. Bad input throws InputError.
namespace ksched::load {

struct TimelineOptions {
  Symbol defaultNamespace = api::kDefaultNamespace;
  std::optional<Duration> until;  // stands in for the Timeline's own
};

// One Timeline, or any number of recorded watches. `snapshot` is the cluster that the events will be played on.
api::Timeline loadTimeline(const std::vector<std::string>& paths, const api::Snapshot& snapshot,
                           const TimelineOptions& options = {});

}  // namespace ksched::load
