#include "actors/controllers/replacement.h"

#include "actors/controllers/blueprint.h"
#include "actors/controllers/revision.h"
#include "actors/controllers/rollout.h"
#include "api/conventions.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "cluster/occupancy.h"
#include "cluster/owner.h"
#include "framework/placement.h"

namespace ksched::controllers {

void noteLoss(Cluster& cluster, const api::Pod& pod, std::string why, bool awaitsForceDelete) {
  Loss loss;
  loss.metadata = {.name = pod.metadata.name, .ns = pod.metadata.ns};
  loss.pod = std::make_shared<api::Pod>(pod);
  loss.why = std::move(why);
  loss.awaitsForceDelete = awaitsForceDelete;
  cluster.apply(put(std::move(loss)));
}

bool isOutdatedMember(const Cluster& cluster, const api::Pod& pod) {
  const auto* set = cluster.controllerOf<api::StatefulSet>(pod);
  const Symbol wanted = set != nullptr && set->stored ? api::statusOf(*set).updateRevision : Symbol();
  return !wanted.empty() && !revisionLabelOf(pod).empty() && revisionLabelOf(pod) != wanted &&
         ordinalOf(pod) - set->spec.firstOrdinal >= set->spec.updateStrategy.partition;
}

void replacePod(apiserver::ApiServer& server, const api::Pod& pod, std::string_view fate, Symbol name) {
  Cluster& cluster = server.cluster();
  const Owner owner = ownerOf(cluster, pod);
  // Only a StatefulSet waits for a terminating pod to go before it makes the next.
  if ((pod.terminating() && !owner.is(api::StatefulSet::kKind)) || isRollingOut(cluster, owner)) return;
  if (pod.metadata.controller() == nullptr)
    return noteLoss(cluster, pod, concat("it is ", fate, ", and no controller makes it again"));

  if (isOutdatedMember(cluster, pod)) {
    const Blueprint blueprint = blueprintOf(cluster, *cluster.controllerOf<api::StatefulSet>(pod));
    const api::Pod next = blueprint.podNumbered(ordinalOf(pod), pod.metadata.name);
    return server.noteRefusal(next, create(server, blueprint, next));
  }
  const api::PodTemplate* source = templateOf(cluster, pod);
  const Symbol pinned = source != nullptr && !api::isTiedToNode(pod) ? source->spec.nodeName : Symbol();
  if (!pinned.empty() &&
      !apiserver::kubeletRefusal(cluster, *api::as<api::Pod>(placedOn(pod, pinned, Placed::Bound).object)).empty()) {
    return noteLoss(cluster, pod,
                    concat("it is ", fate, ", and the template of ", toString(owner), " names the node ", pinned));
  }
  server.recreatePod(pod, name.empty() ? pod.metadata.name : name, pinned);
}

}  // namespace ksched::controllers
