#pragma once

#include <cstdint>
#include <vector>

#include "api/object.h"
#include "api/selector.h"
#include "api/snapshot.h"
#include "apiserver/api_server.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"

// What `kubectl apply` and Helm do with manifests, up to the point where controllers take over.
namespace ksched::world {

// Any object that is not stored, but for our own documents and a scheduler's configuration.
bool isManifest(const api::Object& object);
bool makesPods(const api::Object& object);

enum class Stay : std::uint8_t {
  Lasting,
  Never,   // a hook that no install or upgrade runs
  Before,  // it runs before the rest is applied, and leaves
  Beside,  // it runs beside the lasting workloads, while no other of its sort does
};
// Its last, for a hook that runs both before and after.
Stay stayOf(const api::Object& manifest);
bool runsBefore(const api::Object& manifest);

// The objects that the cluster starts with: the stored ones, and the manifests that need no admission.
std::vector<api::ObjectPtr> initialObjectsOf(const api::Snapshot& snapshot);

// Creates the claim, group or pod, or stores the workload. Any other kind is among the initial objects. Returns what
// the cluster has of it.
api::ObjectPtr applyManifest(apiserver::ApiServer& server, const api::ObjectPtr& manifest);

// What takes back the objects that the chart with that file has put into the cluster, but for its pre- hooks.
Edits undoingChart(const api::Snapshot& snapshot, Symbol file);
// Whether Helm runs the hook before this change, and not only before an upgrade that follows this install.
bool precedesChart(const api::Snapshot& snapshot, const api::Object& hook);

// Deletes what the selector chooses in the manifests' namespaces and they no longer have, as `kubectl apply --prune`.
void prune(apiserver::ApiServer& server, const std::vector<api::ObjectPtr>& manifests,
           const api::LabelSelector& selector);

}  // namespace ksched::world
