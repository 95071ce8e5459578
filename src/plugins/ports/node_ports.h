#pragma once

#include "framework/cycle.h"

namespace ksched::plugins {

class NodePorts final : public Plugin {
 public:
  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

class PortFilter final : public FilterOf<PortFilter> {
 public:
  explicit PortFilter(const Cycle& cycle) : cycle_(cycle), wanted_(cycle_.cluster.footprint(cycle_.podId).ports) {}

  Verdict check(NodeId node, const Occupancy& occupancy) const override;
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;

 private:
  const Cycle& cycle_;
  const std::vector<api::HostPort>& wanted_;
};

bool portsConflict(const std::vector<api::HostPort>& wanted, const std::vector<api::HostPort>& taken);

}  // namespace ksched::plugins
