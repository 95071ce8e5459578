#pragma once

#include <optional>

#include "base/time.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"

namespace ksched {

// The latest time that the snapshot shows. Nothing reads the wall clock.
struct SnapshotTime final : Index {
  explicit SnapshotTime(const Cluster& cluster);
  void update(const Delta& /*change*/) override {}

  // How long ago that was; nothing if either time is not known.
  Duration since(std::optional<Time> then) const { return now && then ? *now - *then : Duration(); }

  std::optional<Time> now;
};

}  // namespace ksched
