#include "support/devices.h"

#include <vector>

#include "base/text.h"

namespace ksched::test {
namespace {

std::string deviceDocument(std::string_view kind, std::string_view name, std::string_view fields) {
  return concat("---\n{apiVersion: resource.k8s.io/v1, kind: ", kind, ", metadata: {name: ", name, "}, ", fields,
                "}\n");
}

}  // namespace

std::string gpuCluster() {
  std::string yaml = deviceDocument("DeviceClass", "gpu", R"(spec: {extendedResourceName: gpu.io/card,
      selectors: [{cel: {expression: "device.driver == 'gpu.io'"}}]})");
  for (const std::string_view name : {"n1", "n2"}) {
    yaml += concat("---\n{kind: Node, metadata: {name: ", name, "}, status: {allocatable: {cpu: 4, pods: 110}}}\n");
  }
  return yaml;
}

std::string gpuSlice(std::string_view name, std::string_view devices, std::string_view reach, std::string_view pool) {
  return deviceDocument("ResourceSlice", name,
                        concat("spec: {driver: gpu.io, pool: {", pool, "}, devices: [", devices, "], ", reach, '}'));
}

std::string numberedGpus(int count) {
  std::string devices;
  for (int i = 0; i < count; ++i) devices += concat("{name: d", i, ", attributes: {i: {int: ", i, "}}},");
  return devices;
}

std::string gpuClaim(std::string_view name, std::string_view requests, std::string_view constraints) {
  return deviceDocument("ResourceClaim", name,
                        concat("spec: {devices: {requests: [", requests, "], constraints: [", constraints, "]}}"));
}

std::string gpuRequest(std::string_view name, std::string_view fields) {
  return concat("{name: ", name, ", exactly: {deviceClassName: gpu, ", fields, "}},");
}

std::string allocatedGpuClaim(std::string_view name, std::string_view device, std::string_view resultFields,
                              std::string_view statusFields) {
  return deviceDocument(
      "ResourceClaim", name,
      concat("spec: {devices: {requests: [", gpuRequest("r"), "]}}, status: {allocation: {devices: {results: [",
             "{request: r, driver: gpu.io, pool: p, device: ", device, ", ", resultFields, "}]}}, ", statusFields,
             '}'));
}

std::string podClaiming(std::string_view name, std::string_view claims) {
  std::string entries;
  for (const std::string_view claim : split(claims, " ")) {
    entries += concat("{name: ", claim, ", resourceClaimName: ", claim, "},");
  }
  return concat("---\n{kind: Pod, metadata: {name: ", name, "}, spec: {containers: [{name: main}], resourceClaims: [",
                entries, "]}}\n");
}

}  // namespace ksched::test
