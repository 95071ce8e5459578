#pragma once

#include <vector>

#include "api/kueue.h"
#include "api/object.h"
#include "api/pod.h"
#include "apiserver/api_server.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

// How Kueue holds back Jobs and pods, makes their Workloads, and starts and stops them. After
// pkg/controller/jobframework.
namespace ksched::kueue {

inline const Symbol kPodGroupLabel{"kueue.x-k8s.io/pod-group-name"};
inline const Symbol kGroupSizeAnnotation{"kueue.x-k8s.io/pod-group-total-count"};
// On the pods of a Workload that Kueue has started.
inline const Symbol kWorkloadAnnotation{"kueue.x-k8s.io/workload"};

// The LocalQueue that the Job or pod goes to; empty if Kueue does not take it.
Symbol queueOf(const Cluster& cluster, const api::Object& object);

bool isGatedByKueue(const api::Pod& pod);

// Of a Job or a pod; null if it has none that has yet to finish.
const api::KueueWorkload* workloadOf(const Cluster& cluster, const api::Object& object);

// Makes a copy of a pod or of a Job's pod ask for quota of its own. Says whether Kueue takes it.
bool queueAlone(const Cluster& cluster, api::Pod& copy);

// Suspends new Jobs, gates new pods, and brings the Workloads of those that wait up to date.
void composeWorkloads(apiserver::ApiServer& server);

// What the garbage collector does once the Job or pod is deleted.
void dropWorkloadOf(Cluster& cluster, const api::Object& deleted);
// Lets its Job or pods run, on the nodes of its flavors.
void start(Cluster& cluster, const api::KueueWorkload& workload);
void stop(apiserver::ApiServer& server, const api::KueueWorkload& workload);

// The members of the pod's group that have not ended.
std::vector<PodId> groupOf(const Cluster& cluster, const api::Pod& pod);

}  // namespace ksched::kueue
