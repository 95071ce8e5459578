#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "api/node_selector.h"
#include "api/object.h"
#include "api/quantity.h"
#include "api/taint.h"

// What drivers and administrators publish for Dynamic Resource Allocation. Claims are in resource_claim.h.
namespace ksched::api {

struct VersionText {
  Symbol text;

  bool operator==(const VersionText&) const = default;
};

// monostate stands for a type that we do not model, such as a list.
using DeviceAttribute = std::variant<std::monostate, std::int64_t, bool, Symbol, VersionText>;

// The name of an attribute or a capacity. One without a slash lies in its driver's domain.
struct QualifiedName {
  std::string_view domain;
  std::string_view id;

  QualifiedName(std::string_view domain, std::string_view id) : domain(domain), id(id) {}
  QualifiedName(Symbol name, Symbol driver);
  bool operator==(const QualifiedName&) const = default;
};

template <class Value>
const Value* findQualified(const SymbolMap<Value>& entries, Symbol driver, QualifiedName wanted) {
  for (const auto& [name, value] : entries) {
    if (name.text().ends_with(wanted.id) && QualifiedName(name, driver) == wanted) return &value;
  }
  return nullptr;
}

struct CapacityRange {
  std::optional<Quantity> min;
  std::optional<Quantity> max;
  std::optional<Quantity> step;
};

struct CapacityRequestPolicy {
  std::optional<Quantity> defaultValue;  // `default`
  std::vector<Quantity> validValues;
  std::optional<CapacityRange> validRange;
};

struct DeviceCapacity {
  Quantity value;
  Shared<CapacityRequestPolicy> requestPolicy;
};

struct CounterSet {
  Symbol name;
  SymbolMap<Quantity> counters;
};

struct CounterConsumption {
  Symbol counterSet;
  SymbolMap<Quantity> counters;
};

// The nodes from which a slice or a device can be used.
struct NodeReach {
  Symbol nodeName;
  Shared<NodeSelector> nodeSelector;
  bool allNodes = false;

  bool includes(Symbol name, const Labels& labels) const;
};

struct Device {
  Symbol name;
  SymbolMap<DeviceAttribute> attributes;
  SymbolMap<DeviceCapacity> capacity;
  std::vector<CounterConsumption> consumesCounters;
  NodeReach reach;  // with perDeviceNodeSelection
  std::vector<Taint> taints;
  bool bindsToNode = false;
  bool allowMultipleAllocations = false;
  std::vector<Symbol> bindingConditions;
  std::vector<Symbol> bindingFailureConditions;
};

// Names a device across the cluster.
struct DeviceId {
  Symbol driver;
  Symbol pool;
  Symbol device;

  bool operator==(const DeviceId&) const = default;
};

// "DRIVER/POOL/DEVICE".
std::string toString(const DeviceId& id);

struct ResourcePool {
  Symbol name;
  std::int64_t generation = 0;
  std::int64_t resourceSliceCount = 0;
};

struct ResourceSliceSpec {
  Symbol driver;
  ResourcePool pool;
  NodeReach reach;
  bool perDeviceNodeSelection = false;
  SharedList<Device> devices;
  std::vector<CounterSet> sharedCounters;
};

struct ResourceSlice : ObjectOf<ResourceSlice> {
  static constexpr Kind kKind{"resource.k8s.io/v1", "ResourceSlice", "resourceslices", false};

  ResourceSliceSpec spec;
};

struct DeviceSelector {
  Symbol expression;  // `cel.expression`

  bool operator==(const DeviceSelector&) const = default;
};

struct DeviceClassSpec {
  std::vector<DeviceSelector> selectors;
  Symbol extendedResourceName;
};

struct DeviceClass : ObjectOf<DeviceClass> {
  static constexpr Kind kKind{"resource.k8s.io/v1", "DeviceClass", "deviceclasses", false};

  DeviceClassSpec spec;

  // The extended resource by which a pod can ask for any class, besides spec.extendedResourceName.
  Symbol impliedResourceName() const;
};

// An empty field matches every device.
struct DeviceTaintSelector {
  Symbol driver;
  Symbol pool;
  Symbol device;
  // Only up to Kubernetes 1.34.
  Symbol deviceClassName;
  std::vector<DeviceSelector> selectors;
};

struct DeviceTaintRuleSpec {
  std::optional<DeviceTaintSelector> deviceSelector;
  Taint taint;
};

struct DeviceTaintRule : ObjectOf<DeviceTaintRule> {
  static constexpr Kind kKind{"resource.k8s.io/v1", "DeviceTaintRule", "devicetaintrules", false};

  DeviceTaintRuleSpec spec;
};

}  // namespace ksched::api

template <>
struct std::hash<ksched::api::DeviceId> {
  std::size_t operator()(const ksched::api::DeviceId& id) const noexcept {
    return 31 * (31 * id.driver.hash() + id.pool.hash()) + id.device.hash();
  }
};
