#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/karpenter/requirements.h"
#include "api/karpenter.h"
#include "api/resource_list.h"
#include "api/symbol_map.h"
#include "base/symbol.h"
#include "cluster/resources.h"

// Instance types, as a pool sees them.
namespace ksched::karpenter {

inline const Symbol kZoneIdKey{"topology.k8s.aws/zone-id"};
inline const Symbol kInstanceTypeKey{"node.kubernetes.io/instance-type"};

struct Machine {
  Symbol name;  // empty for the one type of any size that stands in for a missing catalogue
  Requirements labels;
  api::ResourceList capacity;
  api::ResourceList allocatable;
  Resources room;  // the same, to compare
  std::vector<api::Offering> offerings;

  bool isUnknown() const { return name.empty(); }
  bool meets(const Requirements& wanted) const;
  bool holds(const Resources& requests) const;
  // The cheapest that is available and suits; null if there is none.
  const api::Offering* offeringFor(const Requirements& wanted) const;
};

using Machines = std::vector<const Machine*>;

bool fitsIn(const Resources& requests, const Resources& room);
bool suits(const api::Offering& offering, const Requirements& wanted);

// Nothing is on offer in `lostZones`.
Machine machineOf(const api::InstanceType& type, const std::vector<Symbol>& lostZones);

// The types that meet the requirements, have room and are on offer.
Machines suitable(const Machines& machines, const Requirements& wanted, const Resources& requests);

// The keys for which the types have fewer values than minValues, and how many they have.
api::SymbolMap<std::int32_t> shortOfValues(const Machines& machines, const Requirements& wanted);

// Karpenter's error for a node that is left with no type, or with too few.
std::string whyNoType(const Machines& machines, const Requirements& wanted, const api::ResourceList& requests);

// After the AWS provider's pkg/providers/instancetype/types.go. `memoryOverhead` is a fraction.
api::InstanceType instanceTypeOf(const api::Ec2Type& type, const api::Ec2NodeClass& nodeClass, double memoryOverhead);

// The index of the mapping that holds pods' ephemeral storage, and its device.
std::optional<std::size_t> podDiskOf(const api::Ec2NodeClass& nodeClass);
std::string_view podDeviceOf(const api::Ec2NodeClass& nodeClass);
bool isOfFamily(const api::Ec2NodeClass& nodeClass, std::string_view family);

}  // namespace ksched::karpenter
