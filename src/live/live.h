#pragma once

#include <string>
#include <vector>

#include "api/snapshot.h"

namespace ksched::live {

struct Options {
  std::vector<std::string> kubectlFlags;
  Symbol fallbackNamespace;  // is read where listing all namespaces is forbidden
  // The ConfigMaps to read, by name, where the server has Knative's kinds or `alwaysConfigMaps` is set.
  std::vector<std::string> configMaps;
  bool alwaysConfigMaps = false;
};

// Lists every kind that we read and the server has, and changes nothing. A kind that the server refuses becomes a
// warning. Throws InputError if there is no kubectl or no server.
api::Snapshot readCluster(const Options& options);

}  // namespace ksched::live
