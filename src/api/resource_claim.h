#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/devices.h"

namespace ksched::api {

// Marks the claim that the scheduler made for a pod's extended resources.
constexpr std::string_view kExtendedResourceClaimAnnotation = "resource.kubernetes.io/extended-resource-claim";

enum class AllocationMode : std::uint8_t { ExactCount, All };
constexpr std::array<std::string_view, 2> namesOf(AllocationMode) { return {"ExactCount", "All"}; }

// A request's `exactly`, or one entry of its `firstAvailable`.
struct DeviceDemand {
  Symbol name;  // of an alternative
  Symbol deviceClassName;
  std::vector<DeviceSelector> selectors;
  AllocationMode allocationMode = AllocationMode::ExactCount;
  std::int64_t count = 1;
  bool adminAccess = false;
  std::vector<Toleration> tolerations;
  SymbolMap<Quantity> capacity;  // `capacity.requests`

  bool operator==(const DeviceDemand&) const = default;
};

struct DeviceRequest {
  Symbol name;
  std::optional<DeviceDemand> exactly;
  std::vector<DeviceDemand> firstAvailable;

  bool operator==(const DeviceRequest&) const = default;
};

struct DeviceConstraint {
  std::vector<Symbol> requests;  // "R" or "R/S"; none means all
  Symbol matchAttribute;
  Symbol distinctAttribute;

  bool isDistinct() const { return matchAttribute.empty(); }
  Symbol attribute() const { return isDistinct() ? distinctAttribute : matchAttribute; }
  bool operator==(const DeviceConstraint&) const = default;
};

struct DeviceClaim {
  std::vector<DeviceRequest> requests;
  std::vector<DeviceConstraint> constraints;

  bool operator==(const DeviceClaim&) const = default;
};

struct ResourceClaimSpec {
  Shared<DeviceClaim> devices;
};

// An entry of `allocation.devices.results`.
struct AllocatedDevice {
  Symbol request;  // "R" or "R/S"
  DeviceId id;
  bool adminAccess = false;
  Symbol shareID;  // set if others may use the device too
  SymbolMap<Quantity> consumedCapacity;
  std::vector<Symbol> bindingConditions;
  std::vector<Symbol> bindingFailureConditions;

  bool operator==(const AllocatedDevice&) const = default;
};

struct AllocationResult {
  std::vector<AllocatedDevice> results;
  Shared<NodeSelector> nodeSelector;  // unset: every node
  std::optional<Time> allocationTimestamp;

  bool operator==(const AllocationResult&) const = default;
};

struct ClaimConsumer {
  Symbol resource;
  Symbol name;
  Symbol uid;

  bool operator==(const ClaimConsumer&) const = default;
};

struct AllocatedDeviceStatus {
  DeviceId id;
  std::vector<Condition> conditions;

  bool operator==(const AllocatedDeviceStatus&) const = default;
};

struct ResourceClaimStatus {
  std::optional<AllocationResult> allocation;
  std::vector<ClaimConsumer> reservedFor;
  std::vector<AllocatedDeviceStatus> devices;

  bool operator==(const ResourceClaimStatus&) const = default;
};

struct ResourceClaim : ObjectOf<ResourceClaim> {
  static constexpr Kind kKind{"resource.k8s.io/v1", "ResourceClaim", "resourceclaims", true};

  ResourceClaimSpec spec;
  ResourceClaimStatus status;
  // Not in the API: the pod whose Reserve made the allocation, which is not written until that pod binds.
  Symbol allocatedBy;

  bool isForExtendedResources() const {
    static const Symbol kMark(kExtendedResourceClaimAnnotation);
    return metadata.annotations->get(kMark) == "true";
  }
};

struct ResourceClaimTemplateSpec {
  ResourceClaimSpec spec;
};

struct ResourceClaimTemplate : ObjectOf<ResourceClaimTemplate> {
  static constexpr Kind kKind{"resource.k8s.io/v1", "ResourceClaimTemplate", "resourceclaimtemplates", true};

  ResourceClaimTemplateSpec spec;
};

struct Pod;

// What kube-controller-manager does for an entry of the pod's spec.resourceClaims: it also notes the claim's name in
// the pod's status.
ResourceClaim makeClaimFor(Pod& pod, Symbol entry, const ResourceClaimTemplate& source);

}  // namespace ksched::api
