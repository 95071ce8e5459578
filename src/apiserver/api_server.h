#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "apiserver/classes.h"
#include "apiserver/quotas.h"
#include "apiserver/store.h"
#include "apiserver/volume_controller.h"

namespace ksched::apiserver {

// Creates and deletes pods, their groups and volume claims as the API server does, with the claims that controllers
// make for a pod.
class ApiServer {
 public:
  // `release` must outlive it, and so must the objects other than pods.
  ApiServer(const std::vector<api::ObjectPtr>& objects, const release::Release& release, Lookup lookup);

  // Each returns "", or the API server's refusal.
  std::string createPod(api::Pod pod);
  std::string createClaim(api::PersistentVolumeClaim claim);

  void createGroup(api::NativePodGroup group);
  void deletePod(const api::Pod& pod);
  // Deletes a pod and makes it again without a node. What admission and webhooks did to it stays.
  void recreatePod(const api::Pod& pod);

  // Whether the pod has a claim whose fate we had to guess.
  bool restsOnGuess(const api::Pod& pod) const;

  const release::Release& release() const { return *release_; }
  void warn(const Warning& warning);

  Store store;
  Warnings warnings;

 private:
  std::string admitPod(api::Pod& pod);
  void makeVolumeClaims(const api::Pod& pod);
  void makeDeviceClaims(api::Pod& pod);
  void releaseDevices(const api::Pod& pod);

  const release::Release* release_;
  Classes classes_;
  Quotas quotas_;
  VolumeController volumes_;
  std::unordered_set<api::NamespacedName> guessedClaims_;
  std::unordered_map<Symbol, std::vector<const api::LimitRange*>> limitRanges_;  // by namespace
};

// The reference by which `object` controls another.
api::OwnerReference controlledBy(const api::Object& object);

// Stands in for the uid that the API server would give.
Symbol uidFor(const api::Object& object);

// What the ephemeral volume controller makes for that volume of the pod, before admission.
api::PersistentVolumeClaim ephemeralClaimFor(const api::Pod& pod, const api::Volume& volume);

}  // namespace ksched::apiserver
