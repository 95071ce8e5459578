#pragma once

#include <cstdint>
#include <vector>

#include "api/resource_list.h"
#include "base/shared.h"
#include "base/symbol.h"

namespace ksched::api {

struct ResourceRequirements {
  struct Claim {
    Symbol name;
    Symbol request;
    bool operator==(const Claim&) const = default;
  };

  ResourceList requests;
  ResourceList limits;
  // Scheduling does not read them, but a patch must know that they are there.
  Shared<std::vector<Claim>> claims;

  bool operator==(const ResourceRequirements&) const = default;
};

struct ContainerPort {
  std::int32_t containerPort = 0;
  std::int32_t hostPort = 0;
  Symbol protocol;
  Symbol hostIP;

  Symbol protocolOrDefault() const { return protocol.empty() ? Symbol("TCP") : protocol; }
  bool operator==(const ContainerPort&) const = default;
};

struct RestartRule {
  Symbol action;

  bool operator==(const RestartRule&) const = default;
};

struct VolumeMount {
  Symbol name;
  std::vector<Symbol> bindMountOptions;

  bool operator==(const VolumeMount&) const = default;
};

struct Container {
  Symbol name;
  Symbol image;
  ResourceRequirements resources;
  std::vector<ContainerPort> ports;
  Symbol restartPolicy;
  std::vector<RestartRule> restartPolicyRules;
  std::vector<VolumeMount> volumeMounts;  // only those with bindMountOptions

  // Asked of init containers.
  bool isSidecar() const { return restartPolicy == "Always"; }
  bool operator==(const Container&) const = default;
};

struct ContainerStatus {
  Symbol name;
  ResourceList allocatedResources;
  Shared<ResourceRequirements> resources;

  bool operator==(const ContainerStatus&) const = default;
};

}  // namespace ksched::api
