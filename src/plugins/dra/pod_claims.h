#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "api/resource_claim.h"
#include "cluster/cluster.h"
#include "outcome/status.h"

namespace ksched::plugins::dra {

using Claims = std::vector<const api::ResourceClaim*>;

// What the scheduler calls its own claim for extended resources, until it stores it.
constexpr std::string_view kExtendedClaimName = "<extended-resources>";

// The claims that a pod names, up to the first that it cannot use.
struct PodClaims {
  Claims claims;
  std::string problem;      // in the scheduler's words; the rest is set only with this
  std::size_t culprit = 0;  // an index into spec.resourceClaims
  Symbol culpritName;       // empty if the claim has no name yet

  PodClaims(const Cluster& cluster, const api::Pod& pod);
};

// The name of the template from which the pod's claim was made; empty if it was not.
Symbol templateOf(const api::Pod& pod, const api::ResourceClaim& claim);

// PreFilter's tests of claims that exist.
Status checkClaims(const Cluster& cluster, const api::Pod& pod, const Claims& claims);

// "R" for a request's `exactly`, "R/S" for an alternative.
std::string demandName(const api::DeviceRequest& request, const api::DeviceDemand& demand);

// Its `exactly`, or its alternatives.
std::span<const api::DeviceDemand> demandsOf(const api::DeviceRequest& request);

// By uid too, so an earlier pod of the same name is another consumer.
inline bool isPod(const api::ClaimConsumer& consumer, const api::Pod& pod) {
  return consumer.uid == pod.metadata.uid && consumer.name == pod.metadata.name;
}

// Whether the devices of an allocated claim can be used from the node.
bool isReachable(const Cluster& cluster, const api::ResourceClaim& claim, NodeId node);

// What the binding conditions of an allocated claim's devices say. A release that does not read them finds all ready.
enum class Binding : std::uint8_t { Ready, Waiting, Failed };
Binding bindingOf(const api::ResourceClaim& claim, const release::Release& release);

}  // namespace ksched::plugins::dra
