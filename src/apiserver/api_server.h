#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/gangs.h"
#include "api/pod.h"
#include "api/storage.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "outcome/pod_outcome.h"

namespace ksched::apiserver {

// Not in the API: a pod that admission would not create, under the pod's key.
struct Refusal : api::ObjectOf<Refusal> {
  static constexpr api::Kind kKind{"internal.kschedctl/v1", "Refusal", "", true};

  std::shared_ptr<const api::Pod> pod;  // as it was sent
  std::string message;
};

// Creates and deletes pods, their groups and volume claims as the API server does, with the claims that controllers
// make for a pod. All its state is in the Cluster.
class ApiServer {
 public:
  ApiServer(Cluster& cluster, Warnings& warnings) : cluster_(cluster), warnings_(warnings) {}

  // Each returns "", or the API server's refusal.
  std::string createPod(api::Pod pod);
  std::string createClaim(api::PersistentVolumeClaim claim);
  // What creating it does to the object, without creating it.
  std::string admitPod(api::Pod& pod);
  std::string admitClaim(api::PersistentVolumeClaim& claim);
  void createGroup(api::NativePodGroup group);
  // Keeps the refusal of a pod, or forgets it if `message` is empty.
  void noteRefusal(const api::Pod& pod, std::string message);

  void deletePod(const api::Pod& pod);
  // Frees the devices of a pod that is gone.
  void releaseDevices(const api::Pod& pod);
  // Makes a pod like one that is gone or going, on `node` or on none. What admission and webhooks did to it stays.
  // Returns "", or the refusal of a quota or a LimitRange.
  std::string recreatePod(const api::Pod& pod, Symbol name, Symbol node = {});

  // Gives a pod that lacks them the claims that controllers make for it.
  void makeDeviceClaims(api::Pod& pod);

  Cluster& cluster() const { return cluster_; }
  void warn(const Warning& warning);

 private:
  void makeVolumeClaims(const api::Pod& pod);

  Cluster& cluster_;
  Warnings& warnings_;
};

// Why a pod that names its own node would never start there; empty if it would, or names none.
std::string kubeletRefusal(const Cluster& cluster, const api::Pod& pod);

// A refusal without its first words, which name the pod: what the pods of one workload have in common.
std::string_view groundsOf(std::string_view refusal);

// Whether the pod has a claim whose fate we had to guess, or comes from a workload that we do not know.
bool restsOnGuess(const Cluster& cluster, const api::Pod& pod);
inline const Symbol kGuessedAnnotation{"kschedctl/guessed"};

// The reference by which `object` controls another.
api::OwnerReference controlledBy(const api::Object& object);
// Stands in for the uid that the API server would give.
Symbol uidFor(const api::Object& object);
// What the ephemeral volume controller makes for that volume of the pod, before admission.
api::PersistentVolumeClaim ephemeralClaimFor(const api::Pod& pod, const api::Volume& volume);

// Those of the Refusals, in the order of their keys.
std::vector<outcome::PodOutcome> refusedEntries(const Cluster& cluster);

}  // namespace ksched::apiserver
