#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "api/object.h"
#include "api/quantity.h"
#include "api/resource_list.h"
#include "api/symbol_map.h"
#include "api/taint.h"
#include "base/shared.h"
#include "base/symbol.h"

// Karpenter's objects, and the catalogue of instance types that only the cloud knows.
namespace ksched::api {

inline const Symbol kNodePoolLabel{"karpenter.sh/nodepool"};
inline const Symbol kCapacityTypeLabel{"karpenter.sh/capacity-type"};
inline const Symbol kRegisteredLabel{"karpenter.sh/registered"};
inline const Symbol kInitializedLabel{"karpenter.sh/initialized"};
// Followed by the name of a variable of Karpenter's own pod.
inline constexpr std::string_view kKarpenterSettingPrefix = "kschedctl/karpenter.";

enum class PoolOperator : std::uint8_t { In, NotIn, Exists, DoesNotExist, Gt, Lt, Gte, Lte };
constexpr std::array<std::string_view, 8> namesOf(PoolOperator) {
  return {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"};
}

struct PoolRequirement {
  Symbol key;
  PoolOperator op = PoolOperator::In;  // `operator`
  std::vector<Symbol> values;
  std::optional<std::int32_t> minValues;
};

struct NodeClaimSpec {
  std::vector<PoolRequirement> requirements;
  std::vector<Taint> taints;
  std::vector<Taint> startupTaints;
  Symbol classGroup;  // of nodeClassRef
  Symbol classKind;
  Symbol className;
};

struct NodePool : ObjectOf<NodePool> {
  static constexpr Kind kKind{"karpenter.sh/v1", "NodePool", "nodepools", false};
  Labels nodeLabels;  // of its template
  NodeClaimSpec node;
  ResourceList limits;
  std::int32_t weight = 0;
  std::optional<std::int64_t> replicas;
  std::vector<Condition> conditions;
};

struct NodeClaim : ObjectOf<NodeClaim> {
  static constexpr Kind kKind{"karpenter.sh/v1", "NodeClaim", "nodeclaims", false};
  NodeClaimSpec spec;
  Symbol providerID;
  ResourceList capacity;
  ResourceList allocatable;
  std::vector<Condition> conditions;
};

struct Ec2NodeClass : ObjectOf<Ec2NodeClass> {
  static constexpr Kind kKind{"karpenter.k8s.aws/v1", "EC2NodeClass", "ec2nodeclasses", false};
  struct Volume {
    std::optional<Quantity> size;
  };
  struct Disk {
    Symbol deviceName;
    bool rootVolume = false;
    std::optional<Volume> ebs;  // a patch must know that it is there, even without a size
  };
  struct Image {
    Symbol alias;
  };
  struct Subnet {
    Symbol zone;
    Symbol zoneID;
  };

  Symbol amiFamily;
  std::vector<Image> amiSelectorTerms;
  std::vector<Disk> blockDeviceMappings;
  Symbol instanceStorePolicy;
  Symbol placementGroup;
  std::optional<std::int64_t> maxPods;  // these five are of `kubelet`
  std::int64_t podsPerCore = 0;
  ResourceList kubeReserved;
  ResourceList systemReserved;
  Labels evictionHard;
  std::vector<Subnet> subnets;
  std::vector<Condition> conditions;
};

// These two are read only to warn of them.
struct NodeOverlay : ObjectOf<NodeOverlay> {
  static constexpr Kind kKind{"karpenter.sh/v1alpha1", "NodeOverlay", "nodeoverlays", false};
};
struct Provisioner : ObjectOf<Provisioner> {
  static constexpr Kind kKind{"karpenter.sh/v1alpha5", "Provisioner", "provisioners", false};
};

struct Offering {
  Symbol zone;
  Symbol zoneID;
  Symbol capacityType;
  std::optional<double> price;  // for an hour
  bool available = true;
};

struct InstanceType {
  Symbol name;
  SymbolMap<std::vector<Symbol>> labels;  // with no value: it never has the label
  ResourceList capacity;
  ResourceList overhead;
  std::vector<Offering> offerings;
};

// What EC2 says of a type. Its capacity and offerings depend on the node class too.
struct Ec2Type {
  Symbol name;
  Labels labels;
  std::int64_t cpus = 0;
  std::int64_t memoryMiB = 0;
  std::int64_t addresses = 0;  // for pods
  std::int64_t localDiskGB = 0;
  ResourceList devices;
  std::vector<Symbol> capacityTypes;
};

struct InstanceTypes : ObjectOf<InstanceTypes> {
  static constexpr Kind kKind{kOwnApiVersion, "InstanceTypes", "instancetypes", false};
  Symbol nodeClass;  // empty: for every class that has no catalogue of its own
  SharedList<InstanceType> instanceTypes;
  SharedList<Ec2Type> ec2;
};

}  // namespace ksched::api
