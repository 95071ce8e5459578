#include "api/host_port.h"

#include "base/text.h"
#include "release/behaviour.h"

namespace ksched::api {
namespace {

const Symbol kEveryAddress{"0.0.0.0"};

}  // namespace

bool HostPort::conflictsWith(const HostPort& other) const {
  return port == other.port && protocol == other.protocol &&
         (ip == other.ip || ip == kEveryAddress || other.ip == kEveryAddress);
}

HostPort hostPortOf(const ContainerPort& port) {
  return {port.hostIP.empty() ? kEveryAddress : port.hostIP, port.protocolOrDefault(), port.hostPort};
}

std::string describe(const HostPort& port) {
  return concat("host port ", port.port, port.protocol == "TCP" ? "" : concat('/', port.protocol));
}

std::vector<HostPort> hostPorts(const Pod& pod, const release::Release& release) {
  std::vector<HostPort> ports;
  const auto collect = [&ports](const Container& container) {
    for (const ContainerPort& port : container.ports) {
      if (port.hostPort > 0) ports.push_back(hostPortOf(port));
    }
  };
  for (const Container& container : pod.spec.initContainers) {
    if (container.isSidecar() && release.has(release::Behaviour::SidecarHostPortsCount)) collect(container);
  }
  for (const Container& container : pod.spec.containers) collect(container);
  return ports;
}

}  // namespace ksched::api
