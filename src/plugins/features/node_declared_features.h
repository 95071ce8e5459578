#pragma once

#include <utility>

#include "framework/cycle.h"

namespace ksched::plugins {

class NodeDeclaredFeatures final : public Plugin {
 public:
  Prepared prepareFilter(const Cycle& cycle, Effects& effects) const override;
  Prepared filterWithoutPreFilter(const Cycle& cycle, Effects& effects) const override;
  void registerEvents(const release::Release& release, std::vector<Registration>& out) const override;
};

class DeclaredFeatureFilter final : public FilterOf<DeclaredFeatureFilter> {
 public:
  DeclaredFeatureFilter(const Cycle& cycle, std::vector<Symbol> needed) : cycle_(cycle), needed_(std::move(needed)) {}

  Verdict check(NodeId node, const Occupancy& occupancy) const override;
  std::vector<std::string> reasons(Verdict verdict) const override;
  void explain(NodeId node, const Occupancy& occupancy, Evidence& out) const override;

 private:
  const Cycle& cycle_;
  std::vector<Symbol> needed_;
};

// What a node must list in status.declaredFeatures to run the pod.
std::vector<Symbol> neededFeatures(const api::Pod& pod, const release::Release& release);
bool declares(const api::Node& node, Symbol feature);

}  // namespace ksched::plugins
