#pragma once

#include <cstdint>
#include <vector>

#include "api/object.h"
#include "api/pod.h"
#include "api/workloads.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/owner.h"
#include "release/release.h"

// Which pods are of which template. A revision is the value of the label that tells them apart.
namespace ksched::controllers {

Symbol revisionLabelOf(const api::Pod& pod);

// Of a StatefulSet's pod; -1 if its name has none.
std::int64_t ordinalOf(const api::Pod& pod);

// Whether applying `applied` over `stored` starts no rollout. Without a digest, only what we keep is compared.
bool sameTemplate(const api::ControllerSpec& applied, const api::ControllerSpec& stored,
                  const release::Release& release);

// The Deployment's ReplicaSets, the newest revision first.
std::vector<const api::ReplicaSet*> replicaSetsOf(const Cluster& cluster, const api::Object& deployment);

// Null if the workload has none.
const api::Pod* newestStoredPod(const Cluster& cluster, const Owner& owner);

// That of the template which the stored workload has.
Symbol presentRevision(const Cluster& cluster, const api::Object& stored);
// One that no pod or ReplicaSet of the workload has.
Symbol freshRevision(const Cluster& cluster, const api::Object& workload);
// That of a changed template: an earlier one's, if it is a way back.
Symbol nextRevision(const Cluster& cluster, const api::Object& workload);

}  // namespace ksched::controllers
