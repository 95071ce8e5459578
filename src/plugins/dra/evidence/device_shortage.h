#pragma once

#include <map>
#include <set>

#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/proposal.h"
#include "framework/cycle.h"
#include "plugins/dra/evidence/device_census.h"

namespace ksched::plugins::dra {

// One request that finds too few devices. The words are those for the nearest node.
class Shortage final : public Cause {
 public:
  Shortage(const Cycle& cycle, const Plan& plan, const Census& sample);

  std::string label(Obstacles obstacles) const override;
  std::string onNode(const Obstacle& obstacle) const override;
  std::string stops(const Stopped& stopped) const override;
  std::string narrows(std::span<const NodeId> left) const override;
  void addBackground(Obstacles obstacles, Background& out) const override;
  void propose(const Obstacle& obstacle, Proposals& out) const override;
  // A new node has the same devices, none of them taken.
  bool shapeNewNode(const Obstacle& /*obstacle*/, AddNodes& /*out*/) const override { return topic == Topic::Room; }

 private:
  using Values = std::map<std::string_view, std::set<std::string>>;  // by attribute or capacity; strings are quoted

  std::string wish() const;
  Census censusOf(const Obstacle& obstacle) const { return {cluster_, obstacle.node, option_}; }
  Values selectedValues(const Census& sample, Obstacles obstacles) const;
  void proposeOtherSelector(const Census& census, const Obstacle& obstacle, Proposals& out) const;

  const Cycle& cycle_;
  const Cluster& cluster_;
  const Plan& plan_;
  const Option& option_;
};

}  // namespace ksched::plugins::dra
