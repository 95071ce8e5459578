#pragma once

#include "api/snapshot.h"
#include "apiserver/api_server.h"

namespace ksched::world {

// What the controllers do once a manifest has changed or added a node of a stored cluster: the pods that do not bear a
// new NoExecute taint are evicted, and the stored DaemonSets follow its labels and taints.
void reactToNodeManifests(apiserver::ApiServer& server, const api::Snapshot& snapshot);

}  // namespace ksched::world
