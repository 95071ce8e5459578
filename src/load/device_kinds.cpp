#include "api/devices.h"
#include "load/device_fields.h"
#include "load/kind_of.h"

namespace ksched::load {
namespace {

// {"int": 1}, {"bool": true}, {"string": "a"} or {"version": "1.0.0"}.
class AttributeCodec final : public CodecOf<api::DeviceAttribute> {
 public:
  void read(Decoder& from, void* value) const override { ref(value) = readOne(from.in); }
  void write(doc::Writer& out, const void* value) const override {
    out.object([&] { writeOne(out, ref(value)); });
  }
  bool omits(const void* /*value*/, const void* /*initial*/) const override { return false; }

 private:
  static api::DeviceAttribute readOne(doc::Reader& in) {
    api::DeviceAttribute attribute;
    int given = 0;
    in.fields([&](std::string_view type) {
      if (in.isNull()) return;
      ++given;
      if (type == "int") {
        attribute = in.integer();
      } else if (type == "bool") {
        attribute = in.boolean();
      } else if (type == "string") {
        attribute = Symbol(in.string());
      } else if (type == "version") {
        attribute = api::VersionText{Symbol(in.string())};
      }
    });
    if (given > 1) in.fail("needs only one of int, bool, string and version");
    return attribute;
  }

  static void writeOne(doc::Writer& out, const api::DeviceAttribute& attribute) {
    if (const auto* number = std::get_if<std::int64_t>(&attribute)) writeScalar(out.key("int"), *number);
    if (const auto* truth = std::get_if<bool>(&attribute)) writeScalar(out.key("bool"), *truth);
    if (const auto* text = std::get_if<Symbol>(&attribute)) writeScalar(out.key("string"), *text);
    if (const auto* version = std::get_if<api::VersionText>(&attribute)) writeScalar(out.key("version"), version->text);
  }
};

// Each amount is {"value": QUANTITY}.
class CountersCodec final : public CodecOf<api::SymbolMap<api::Quantity>> {
 public:
  void read(Decoder& from, void* value) const override {
    from.in.fields([&](std::string_view name) {
      api::Quantity& amount = ref(value)[Symbol(name)];
      from.in.fields([&](std::string_view field) {
        if (field == "value") readValue(from, amount);
      });
    });
  }
  void write(doc::Writer& out, const void* value) const override {
    out.object([&] {
      for (const auto& entry : ref(value)) {
        out.key(entry.first.text()).object([&] { writeScalar(out.key("value"), entry.second); });
      }
    });
  }
  bool omits(const void* value, const void* /*initial*/) const override { return ref(value).empty(); }
};

// Before Kubernetes 1.32 a capacity was a bare quantity.
void readDeviceCapacities(Decoder& from, api::Device& device) {
  if (from.in.isNull()) return;
  from.in.fields([&](std::string_view name) {
    api::DeviceCapacity& capacity = device.capacity[Symbol(name)];
    from.in.type() == doc::Type::Object ? readValue(from, capacity) : readValue(from, capacity.value);
  });
}

void checkSlice(Decoder& from, api::ResourceSliceSpec& spec) {
  if (spec.driver.empty()) from.in.fail("driver is missing");
  if (spec.pool.name.empty()) from.in.fail("pool.name is missing");
  if (spec.pool.resourceSliceCount <= 0) from.in.fail("pool.resourceSliceCount must be 1 or more");
  const api::NodeReach& reach = spec.reach;
  if (reach.nodeName.empty() && !reach.nodeSelector.isSet() && !reach.allNodes && !spec.perDeviceNodeSelection &&
      !from.stored) {
    from.in.fail("needs one of nodeName, nodeSelector, allNodes and perDeviceNodeSelection");
  }
}

}  // namespace

template <>
const Codec& codecOf<api::DeviceAttribute>() {
  return instanceOf<AttributeCodec>();
}

Fields<api::DeviceSelector> fieldsOf(Of<api::DeviceSelector>) {
  using T = api::DeviceSelector;
  return Fields<T>{{"cel.expression", &T::expression}}.afterRead([](Decoder& from, T& selector) {
    if (selector.expression.empty()) from.in.fail("cel.expression is missing");
  });
}

template <>
const Codec& codecOf<api::DeviceSelector>() {
  return instanceOf<DefaultCodec<api::DeviceSelector>>();
}

Fields<api::CapacityRange> fieldsOf(Of<api::CapacityRange>) {
  using T = api::CapacityRange;
  return {{"min", &T::min}, {"max", &T::max}, {"step", &T::step}};
}

Fields<api::CapacityRequestPolicy> fieldsOf(Of<api::CapacityRequestPolicy>) {
  using T = api::CapacityRequestPolicy;
  return {{"default", &T::defaultValue}, {"validValues", &T::validValues}, {"validRange", &T::validRange}};
}

Fields<api::DeviceCapacity> fieldsOf(Of<api::DeviceCapacity>) {
  using T = api::DeviceCapacity;
  return {Field<T>("value", &T::value).always(), {"requestPolicy", &T::requestPolicy}};
}

Fields<api::CounterSet> fieldsOf(Of<api::CounterSet>) {
  using T = api::CounterSet;
  return {{"name", &T::name}, Field<T>("counters", &T::counters).with(instanceOf<CountersCodec>)};
}

Fields<api::CounterConsumption> fieldsOf(Of<api::CounterConsumption>) {
  using T = api::CounterConsumption;
  return {{"counterSet", &T::counterSet}, Field<T>("counters", &T::counters).with(instanceOf<CountersCodec>)};
}

Fields<api::Device> fieldsOf(Of<api::Device>) {
  using T = api::Device;
  using Reach = api::NodeReach;
  return {{"name", &T::name},
          {"attributes", &T::attributes},
          {"capacity", &T::capacity},
          {"consumesCounters", &T::consumesCounters},
          {"nodeName", &T::reach, &Reach::nodeName},
          {"nodeSelector", &T::reach, &Reach::nodeSelector},
          {"allNodes", &T::reach, &Reach::allNodes},
          {"taints", &T::taints},
          {"bindsToNode", &T::bindsToNode},
          {"allowMultipleAllocations", &T::allowMultipleAllocations},
          {"bindingConditions", &T::bindingConditions},
          {"bindingFailureConditions", &T::bindingFailureConditions},
          // v1beta1
          Field<T>("basic.attributes", &T::attributes).alias(),
          {"basic.capacity", readDeviceCapacities},
          Field<T>("basic.consumesCounters", &T::consumesCounters).alias(),
          Field<T>("basic.nodeName", &T::reach, &Reach::nodeName).alias(),
          Field<T>("basic.nodeSelector", &T::reach, &Reach::nodeSelector).alias(),
          Field<T>("basic.allNodes", &T::reach, &Reach::allNodes).alias(),
          Field<T>("basic.taints", &T::taints).alias(),
          Field<T>("basic.bindsToNode", &T::bindsToNode).alias(),
          Field<T>("basic.allowMultipleAllocations", &T::allowMultipleAllocations).alias(),
          Field<T>("basic.bindingConditions", &T::bindingConditions).alias(),
          Field<T>("basic.bindingFailureConditions", &T::bindingFailureConditions).alias()};
}

Fields<api::ResourcePool> fieldsOf(Of<api::ResourcePool>) {
  using T = api::ResourcePool;
  return {{"name", &T::name},
          Field<T>("generation", &T::generation).always(),
          {"resourceSliceCount", &T::resourceSliceCount}};
}

Fields<api::ResourceSliceSpec> fieldsOf(Of<api::ResourceSliceSpec>) {
  using T = api::ResourceSliceSpec;
  using Reach = api::NodeReach;
  return Fields<T>{{"driver", &T::driver},
                   {"pool", &T::pool},
                   {"nodeName", &T::reach, &Reach::nodeName},
                   {"nodeSelector", &T::reach, &Reach::nodeSelector},
                   {"allNodes", &T::reach, &Reach::allNodes},
                   {"perDeviceNodeSelection", &T::perDeviceNodeSelection},
                   {"devices", &T::devices},
                   {"sharedCounters", &T::sharedCounters}}
      .afterRead(checkSlice);
}

Fields<api::ResourceSlice> fieldsOf(Of<api::ResourceSlice>) { return {{"spec", &api::ResourceSlice::spec}}; }

Fields<api::DeviceClass> fieldsOf(Of<api::DeviceClass>) {
  using T = api::DeviceClass;
  return {{"spec.selectors", &T::spec, &api::DeviceClassSpec::selectors},
          {"spec.extendedResourceName", &T::spec, &api::DeviceClassSpec::extendedResourceName}};
}

Fields<api::DeviceTaintSelector> fieldsOf(Of<api::DeviceTaintSelector>) {
  using T = api::DeviceTaintSelector;
  return {{"driver", &T::driver},
          {"pool", &T::pool},
          {"device", &T::device},
          {"deviceClassName", &T::deviceClassName},
          {"selectors", &T::selectors}};
}

Fields<api::DeviceTaintRule> fieldsOf(Of<api::DeviceTaintRule>) {
  using T = api::DeviceTaintRule;
  return {{"spec.deviceSelector", &T::spec, &api::DeviceTaintRuleSpec::deviceSelector},
          {"spec.taint", &T::spec, &api::DeviceTaintRuleSpec::taint}};
}

Kinds deviceKinds() {
  return {kindOf<api::ResourceSlice>(), kindOf<api::DeviceClass>(), kindOf<api::DeviceTaintRule>()};
}

}  // namespace ksched::load
