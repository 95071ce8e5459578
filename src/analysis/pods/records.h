#pragma once

#include <string>
#include <vector>

#include "analysis/pods/pod_account.h"
#include "api/pod.h"
#include "api/storage.h"
#include "cluster/cluster.h"

namespace ksched::analysis {

// Adds what the cluster has recorded behind the symptom: the words of other schedulers, autoscalers, provisioners and
// the kubelet. Where that is the whole answer, it becomes the verdict.
void addRecords(const Cluster& cluster, const api::Pod& pod, Explanation& out);

// Sentences on a claim that has no volume: what its provisioner said, and whether any node has the driver.
std::vector<std::string> recordsOfClaim(const Cluster& cluster, const api::PersistentVolumeClaim& claim);

}  // namespace ksched::analysis
