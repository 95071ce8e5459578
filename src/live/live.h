#pragma once

#include <string>
#include <vector>

#include "api/snapshot.h"

namespace ksched::live {

struct Options {
  std::vector<std::string> kubectlFlags;
  Symbol fallbackNamespace;  // is read where listing all namespaces is forbidden
  std::vector<std::string> configMaps;  // read by name, besides those that the server's kinds call for
};

// Lists every kind that we read and the server has, and changes nothing. A kind that the server refuses becomes a
// warning. Throws InputError if there is no kubectl or no server.
api::Snapshot readCluster(const Options& options);

}  // namespace ksched::live
