#include "api/resource_claim.h"
#include "load/device_fields.h"
#include "load/kind_of.h"

namespace ksched::load {
namespace {

void checkDemand(Decoder& from, api::DeviceDemand& demand) {
  if (demand.count < 0) from.in.fail("count must be 1 or more");
  if (demand.count == 0) demand.count = 1;
}

void checkRequest(Decoder& from, api::DeviceRequest& request) {
  constexpr std::size_t kLongestList = 8;
  if (request.exactly.has_value() != request.firstAvailable.empty()) {
    from.in.fail("needs either a deviceClassName, which from v1beta2 goes under `exactly`, or `firstAvailable`");
  }
  if (request.firstAvailable.size() > kLongestList) from.in.fail("firstAvailable may have at most 8 entries");
  if (request.exactly && request.exactly->deviceClassName.empty()) from.in.fail("exactly.deviceClassName is missing");
  for (const api::DeviceDemand& alternative : request.firstAvailable) {
    if (alternative.deviceClassName.empty()) from.in.fail("an entry of firstAvailable has no deviceClassName");
  }
}

}  // namespace

Fields<api::DeviceDemand> fieldsOf(Of<api::DeviceDemand>) {
  using T = api::DeviceDemand;
  return Fields<T>{{"name", &T::name},
                   {"deviceClassName", &T::deviceClassName},
                   {"selectors", &T::selectors},
                   {"allocationMode", &T::allocationMode},
                   {"count", &T::count},
                   {"adminAccess", &T::adminAccess},
                   {"tolerations", &T::tolerations},
                   {"capacity.requests", &T::capacity}}
      .afterRead(checkDemand);
}

Fields<api::DeviceRequest> fieldsOf(Of<api::DeviceRequest>) {
  using T = api::DeviceRequest;
  return {{"name", &T::name}, {"exactly", &T::exactly}, {"firstAvailable", &T::firstAvailable}};
}

namespace {

// Up to v1beta1, the fields of `exactly` sit in the request itself.
class DeviceRequestsCodec final : public CodecOf<std::vector<api::DeviceRequest>> {
 public:
  void read(Decoder& from, void* value) const override {
    const bool flat =
        from.apiVersion.ends_with("/v1beta1") || from.apiVersion.find("/v1alpha") != std::string_view::npos;
    ref(value).clear();
    from.in.items([&] {
      api::DeviceRequest& request = ref(value).emplace_back();
      const doc::Reader::Mark start = from.in.mark();
      readValue(from, request);
      if (flat && !request.exactly && request.firstAvailable.empty()) {
        from.in.rewind(start);
        readValue(from, request.exactly);
        if (request.exactly) request.exactly->name = {};
      }
      checkRequest(from, request);
    });
  }
  void write(doc::Writer& out, const void* value) const override {
    codecOf<std::vector<api::DeviceRequest>>().write(out, value);
  }
  bool omits(const void* value, const void* /*initial*/) const override { return ref(value).empty(); }
};

}  // namespace

Fields<api::DeviceConstraint> fieldsOf(Of<api::DeviceConstraint>) {
  using T = api::DeviceConstraint;
  return {
      {"requests", &T::requests}, {"matchAttribute", &T::matchAttribute}, {"distinctAttribute", &T::distinctAttribute}};
}

Fields<api::DeviceClaim> fieldsOf(Of<api::DeviceClaim>) {
  using T = api::DeviceClaim;
  return {Field<T>("requests", &T::requests).with(instanceOf<DeviceRequestsCodec>), {"constraints", &T::constraints}};
}

Fields<api::ResourceClaimSpec> fieldsOf(Of<api::ResourceClaimSpec>) {
  return {{"devices", &api::ResourceClaimSpec::devices}};
}

Fields<api::AllocatedDevice> fieldsOf(Of<api::AllocatedDevice>) {
  using T = api::AllocatedDevice;
  return {{"request", &T::request},
          {"driver", &T::id, &api::DeviceId::driver},
          {"pool", &T::id, &api::DeviceId::pool},
          {"device", &T::id, &api::DeviceId::device},
          {"adminAccess", &T::adminAccess},
          {"shareID", &T::shareID},
          {"consumedCapacity", &T::consumedCapacity},
          {"bindingConditions", &T::bindingConditions},
          {"bindingFailureConditions", &T::bindingFailureConditions}};
}

Fields<api::AllocationResult> fieldsOf(Of<api::AllocationResult>) {
  using T = api::AllocationResult;
  return {{"devices.results", &T::results},
          {"nodeSelector", &T::nodeSelector},
          {"allocationTimestamp", &T::allocationTimestamp}};
}

Fields<api::ClaimConsumer> fieldsOf(Of<api::ClaimConsumer>) {
  using T = api::ClaimConsumer;
  return {{"resource", &T::resource}, {"name", &T::name}, {"uid", &T::uid}};
}

Fields<api::AllocatedDeviceStatus> fieldsOf(Of<api::AllocatedDeviceStatus>) {
  using T = api::AllocatedDeviceStatus;
  return {{"driver", &T::id, &api::DeviceId::driver},
          {"pool", &T::id, &api::DeviceId::pool},
          {"device", &T::id, &api::DeviceId::device},
          {"conditions", &T::conditions}};
}

Fields<api::ResourceClaimStatus> fieldsOf(Of<api::ResourceClaimStatus>) {
  using T = api::ResourceClaimStatus;
  return {{"allocation", &T::allocation}, {"reservedFor", &T::reservedFor}, {"devices", &T::devices}};
}

Fields<api::ResourceClaim> fieldsOf(Of<api::ResourceClaim>) {
  using T = api::ResourceClaim;
  return {{"spec", &T::spec}, {"status", &T::status}};
}

Fields<api::ResourceClaimTemplate> fieldsOf(Of<api::ResourceClaimTemplate>) {
  using T = api::ResourceClaimTemplate;
  return {{"spec.spec", &T::spec, &api::ResourceClaimTemplateSpec::spec}};
}

Kinds resourceClaimKinds() {
  return {kindOf<api::ResourceClaim>({.annotations = {"resource.kubernetes.io/"}}),
          kindOf<api::ResourceClaimTemplate>()};
}

}  // namespace ksched::load
