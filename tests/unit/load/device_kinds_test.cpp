#include <gtest/gtest.h>

#include <string>

#include "api/resource_claim.h"
#include "base/text.h"
#include "doc/text_writer.h"
#include "load/objects.h"
#include "support/snapshots.h"

namespace ksched::test {
namespace {

std::string resourceDocument(std::string_view version, std::string_view kind, std::string_view spec) {
  return concat("{apiVersion: resource.k8s.io/", version, ", kind: ", kind, ", metadata: {name: x}, spec: ", spec, '}');
}

std::string specAsV1(std::string_view version, std::string_view kind, std::string_view spec) {
  return toString(load::encodeObject(*snapshotAsWritten(resourceDocument(version, kind, spec)).objects.at(0)));
}

TEST(DeviceKinds, OlderClaimsAreConverted) {
  const std::string demand =
      "deviceClassName: gpu, count: 2, adminAccess: true, selectors: [{cel: {expression: 'true'}}]";
  const std::string current =
      specAsV1("v1", "ResourceClaim", "{devices: {requests: [{name: r, exactly: {" + demand + "}}]}}");
  EXPECT_NE(current.find("adminAccess"), std::string::npos);
  EXPECT_EQ(specAsV1("v1beta2", "ResourceClaim", "{devices: {requests: [{name: r, exactly: {" + demand + "}}]}}"),
            current);
  EXPECT_EQ(specAsV1("v1beta1", "ResourceClaim", "{devices: {requests: [{name: r, " + demand + "}]}}"), current);
}

TEST(DeviceKinds, OlderSlicesAreConverted) {
  const auto slice = [](std::string_view version, std::string_view device) {
    return specAsV1(version, "ResourceSlice",
                    concat("{driver: d, nodeName: n1, pool: {name: p, resourceSliceCount: 1}, devices: [{name: a, ",
                           device, "}]}"));
  };
  const std::string fields = "attributes: {v: {version: 1.2.3}}, capacity: {memory: {value: 1Gi}}";
  const std::string current = slice("v1", fields);
  EXPECT_NE(current.find("1.2.3"), std::string::npos);
  EXPECT_EQ(slice("v1beta1", "basic: {" + fields + "}"), current);
  EXPECT_EQ(slice("v1alpha3", "basic: {attributes: {v: {version: 1.2.3}}, capacity: {memory: 1Gi}}"), current);
}

TEST(DeviceKinds, BadRequestsNameTheField) {
  const auto errorFor = [](std::string_view request) {
    const std::string error =
        loadErrorOf(resourceDocument("v1", "ResourceClaim", concat("{devices: {requests: [", request, "]}}")));
    return error.substr(std::min(error.find("spec."), error.size()));
  };
  EXPECT_EQ(errorFor("{name: r, deviceClassName: gpu}"),
            "spec.devices.requests[0]: needs either a deviceClassName, which from v1beta2 goes under `exactly`, or "
            "`firstAvailable`");
  EXPECT_EQ(errorFor("{name: r, exactly: {deviceClassName: gpu, count: -1}}"),
            "spec.devices.requests[0].exactly: count must be 1 or more");
  EXPECT_EQ(errorFor("{name: r, exactly: {deviceClassName: gpu, selectors: [{cel: {}}]}}"),
            "spec.devices.requests[0].exactly.selectors[0]: cel.expression is missing");
}

}  // namespace
}  // namespace ksched::test
