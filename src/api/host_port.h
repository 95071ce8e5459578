#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "api/container.h"
#include "api/pod.h"
#include "release/release.h"

namespace ksched::api {

struct HostPort {
  Symbol ip;        // "0.0.0.0" if unset
  Symbol protocol;  // "TCP" if unset
  std::int32_t port = 0;

  bool conflictsWith(const HostPort& other) const;
  bool operator==(const HostPort&) const = default;
};

HostPort hostPortOf(const ContainerPort& port);
// "host port 80", or "host port 53/UDP".
std::string describe(const HostPort& port);

// Those that the pod holds on its node.
std::vector<HostPort> hostPorts(const Pod& pod, const release::Release& release);

}  // namespace ksched::api
