#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/symbol.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/cluster.h"

namespace ksched::cluster_autoscaler {

// Those of its Deployment. Managed clusters hide it, and then all have their defaults.
class Flags {
 public:
  explicit Flags(const Cluster& cluster);

  bool areShown() const { return shown_; }
  bool areAllKnown() const { return unknown_.empty(); }
  std::vector<std::string_view> all(std::string_view name) const;
  std::string_view text(std::string_view name, std::string_view otherwise = "") const;
  double number(std::string_view name, double otherwise) const;
  // Pods below it are expendable.
  std::int64_t priorityCutoff() const;
  bool isOn(std::string_view name) const { return parseBool(text(name)).value_or(false); }

  // "aws", "gce", "azure" or another.
  std::string_view cloud() const { return cloud_; }
  Symbol gpuLabel() const;
  bool isStartupTaint(Symbol key) const;
  void warnOfWhatIsLeftOut(Warnings& warnings) const;

 private:
  std::vector<std::pair<std::string_view, std::string_view>> given_;
  std::vector<std::string_view> unknown_;
  std::string_view cloud_;
  bool shown_ = false;
};

}  // namespace ksched::cluster_autoscaler
