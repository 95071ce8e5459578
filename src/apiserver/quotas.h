#pragma once

#include <string>

#include "api/policies.h"
#include "api/storage.h"
#include "cluster/cluster.h"

// What a quota's status says is used holds for the cluster as it was made. Every pod and claim that has come or gone
// since counts on top of that.
namespace ksched::apiserver {

struct QuotaObjection {
  const api::ResourceQuota* quota = nullptr;  // null if the object may be created
  std::string message;                        // in the API server's words
  api::ResourceList usage;                    // of the object
  api::ResourceList used;                     // of each resource that it would exceed
};

QuotaObjection quotaObjection(const Cluster& cluster, const api::Pod& pod);
QuotaObjection quotaObjection(const Cluster& cluster, const api::PersistentVolumeClaim& claim);

}  // namespace ksched::apiserver
