#pragma once

#include <string>
#include <string_view>

#include "base/symbol.h"
#include "live/kubectl.h"

namespace ksched::live {

// An entry of the kubeconfig.
struct Context {
  std::string name;  // empty if kubectl works without one: with --server, or inside a pod
  Symbol ns;         // where kubectl puts an object that names no namespace
};

// The context of this name, or else the current one. Asks no server and runs no login plugin.
// Throws InputError if kubectl would have no cluster to talk to.
Context findContext(const Kubectl& kubectl, std::string_view name, bool hasServerFlag);

}  // namespace ksched::live
