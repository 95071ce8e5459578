#pragma once

#include <string>
#include <string_view>

// YAML documents for tests of Dynamic Resource Allocation. Arguments are the insides of flow lists and maps.
namespace ksched::test {

// The nodes n1 and n2, and the class gpu, which selects the driver gpu.io.
std::string gpuCluster();

// A slice of the driver gpu.io. By default it is the whole pool p, on n1.
std::string gpuSlice(std::string_view name, std::string_view devices, std::string_view reach = "nodeName: n1",
                     std::string_view pool = "name: p, generation: 1, resourceSliceCount: 1");
// The devices d0, d1, ..., each with its number as the attribute i.
std::string numberedGpus(int count);

std::string gpuClaim(std::string_view name, std::string_view requests, std::string_view constraints = "");
// A request for devices of the class gpu.
std::string gpuRequest(std::string_view name, std::string_view fields = "");
// A claim that holds one device of the pool p.
std::string allocatedGpuClaim(std::string_view name, std::string_view device, std::string_view resultFields = "",
                              std::string_view statusFields = "");

// A pending pod that names these claims, given between spaces.
std::string podClaiming(std::string_view name, std::string_view claims);

}  // namespace ksched::test
