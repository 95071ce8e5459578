#pragma once

#include <string>
#include <vector>

#include "api/snapshot.h"
#include "live/kubectl.h"

namespace ksched::live {

struct Options {
  Kubectl kubectl;
  Symbol fallbackNamespace;                 // is read where listing all namespaces is forbidden
  std::vector<std::string> configMaps;      // read by name, besides those that the server's kinds call for
  bool needsPods = true;                    // so it is trouble if we may list them in no namespace
  std::vector<const api::Kind*> onlyKinds;  // if not empty
  std::string podSelector;                  // a field selector
};

// Lists every kind that we read and the server has, and changes nothing. A kind that an answer can do without becomes a
// warning if the server refuses it. Throws InputError for any other failure.
api::Snapshot readCluster(const Options& options);

}  // namespace ksched::live
