#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/warning.h"
#include "cluster/cluster.h"

namespace ksched::volcano {

// The scheduler's ConfigMap.
struct Config {
  struct Plugin {
    std::string name;
    std::map<std::string, std::string, std::less<>> arguments;
    bool choosesVictims = true;  // enablePreemptable
  };

  std::vector<std::string> actions;
  std::vector<std::vector<Plugin>> tiers;

  const Plugin* plugin(std::string_view name) const;
  bool has(std::string_view name) const { return plugin(name) != nullptr; }
  std::string_view argument(std::string_view plugin, std::string_view name) const;
  double number(std::string_view plugin, std::string_view name, double otherwise) const;
};

// It warns of all that the model leaves out, in the configuration and in the cluster.
Config configOf(const Cluster& cluster, Warnings& warnings);

}  // namespace ksched::volcano
