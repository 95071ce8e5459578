#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "framework/cycle.h"
#include "framework/filter.h"
#include "plugins/volumes/attached_volumes.h"

namespace ksched::plugins {

class NodeVolumeLimits final : public Plugin {
 public:
  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

// With no type, the limits of CSI drivers.
Prepared prepareVolumeLimits(const Cycle& cycle, std::optional<api::Disk::Type> diskType);
void registerInTreeLimitEvents(const release::Release& release, std::vector<Registration>& out);

// EBSLimits and its like, for nodes without a CSINode.
template <api::Disk::Type kType>
class InTreeLimits final : public Plugin {
 public:
  Prepared prepareFilter(const Cycle& cycle, Effects& /*effects*/) const override {
    return prepareVolumeLimits(cycle, kType);
  }
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override {
    registerInTreeLimitEvents(release, out);
  }
};

class VolumeLimitFilter final : public FilterOf<VolumeLimitFilter> {
 public:
  // What stands in the way on one node.
  struct Finding {
    enum class Problem : std::uint8_t { None, OverLimit, DriverMissing, Failed };

    Problem problem = Problem::None;
    Symbol driver;
    std::int64_t limit = 0;
    std::int64_t attached = 0;
    std::int64_t added = 0;
    Status failure;
  };

  // `onCsiNode` and `elsewhere` are the pod's own volumes on nodes with and without a CSINode.
  VolumeLimitFilter(const Cycle& cycle, std::optional<api::Disk::Type> diskType, std::vector<Attached> onCsiNode,
                    std::vector<Attached> elsewhere);

  Finding inspect(NodeId node, const Occupancy& occupancy) const;
  Verdict check(NodeId node, const Occupancy& occupancy) const override;
  void sift(Candidates& candidates) const override;
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;

 private:
  std::optional<std::int64_t> limitOf(NodeId node, const api::CsiNode* csiNode, Symbol driver) const;
  bool surelyWithin(std::int64_t limit, NodeId node, const Occupancy& occupancy, std::size_t added) const;
  Finding count(NodeId node, const Occupancy& occupancy, bool hasCsiNode, Symbol driver, std::int64_t limit) const;

  const Cycle& cycle_;
  std::optional<api::Disk::Type> diskType_;
  std::vector<Attached> onCsiNode_;
  std::vector<Attached> elsewhere_;
  mutable std::vector<std::string> texts_;  // a verdict's detail is an index here
};

}  // namespace ksched::plugins
