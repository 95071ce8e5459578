#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/storage.h"
#include "cluster/cluster.h"
#include "evidence/evidence.h"

namespace ksched::plugins {

// The existing volumes of a claim's class, and why none of them is the claim's.
class StaticVolumes {
 public:
  StaticVolumes(const Cluster& cluster, const api::PersistentVolumeClaim& claim);

  bool classHasAny() const { return classHasAny_; }
  // Those that are not Bound, largest first.
  const std::vector<const api::PersistentVolume*>& spare() const { return spare_; }
  // "has 2Gi of the 3Gi needed".
  std::string flawOf(const api::PersistentVolume& volume) const;
  // A sentence on the volume that comes nearest, which is the first of `candidates` if there is one.
  void addNearMiss(const std::vector<const api::PersistentVolume*>& candidates, Background& out) const;

 private:
  const api::PersistentVolumeClaim& claim_;
  std::vector<const api::PersistentVolume*> spare_;
  const api::PersistentVolume* taken_ = nullptr;  // one that is large enough, and Bound
  bool classHasAny_ = false;
};

}  // namespace ksched::plugins
