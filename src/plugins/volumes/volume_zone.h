#pragma once

#include <utility>

#include "api/storage.h"
#include "framework/cycle.h"

namespace ksched::plugins {

class VolumeZone final : public Plugin {
 public:
  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  void explainRefusal(const Context& context, PodId pod, Evidence& out) const override;
  Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

// One zone or region label of a volume.
struct ZoneLimit {
  Symbol volume;
  Symbol key;
  std::vector<Symbol> values;  // sorted

  bool operator==(const ZoneLimit&) const = default;
};

std::vector<ZoneLimit> zoneLimitsOf(const api::PersistentVolume& volume);

// A verdict's detail is the index of the limit that the node breaks.
class ZoneFilter final : public FilterOf<ZoneFilter> {
 public:
  ZoneFilter(const Cycle& cycle, std::vector<ZoneLimit> limits) : cycle_(cycle), limits_(std::move(limits)) {}

  Verdict check(NodeId node, const Occupancy& occupancy) const override;
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;

 private:
  const Cycle& cycle_;
  std::vector<ZoneLimit> limits_;
};

}  // namespace ksched::plugins
