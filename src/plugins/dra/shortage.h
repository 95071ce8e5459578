#pragma once

#include "framework/evidence.h"
#include "plugins/dra/census.h"

namespace ksched::plugins::dra {

// One request that finds too few devices. An obstacle's `amount` is the number of devices that are free for it.
class Shortage final : public Cause {
 public:
  Shortage(const Cluster& cluster, const Census& sample);

  std::string label(Obstacles obstacles) const override;
  std::string onNode(const Obstacle& obstacle) const override;
  std::string stops(const Stopped& stopped) const override;
  std::string narrows(std::span<const NodeId> left) const override;
  void addBackground(Obstacles obstacles, Background& out) const override;
  void propose(const Obstacle& obstacle, Proposals& out) const override;

 private:
  std::string wish() const;
  std::string selectorText() const;
  void describeSelectedValues(Obstacles obstacles, Background& out) const;

  const Cluster& cluster_;
  const Option& option_;
  Census::Lack lack_;
  std::size_t selector_;
  std::string taint_;
};

}  // namespace ksched::plugins::dra
