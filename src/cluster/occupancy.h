#pragma once

#include <cstdint>
#include <vector>

#include "api/host_port.h"
#include "api/pod_requests.h"
#include "cluster/ids.h"
#include "cluster/resources.h"

namespace ksched {

// What one pod occupies on a node.
struct Footprint {
  Resources requests;  // `pods` is 1
  // With defaults for containers that ask for none; only NodeResourcesFit's score reads these.
  std::int64_t scoredCpu = 0;
  std::int64_t scoredMemory = 0;
  std::vector<api::HostPort> ports;

  Footprint() = default;
  Footprint(const api::Pod& pod, const release::Release& release);
};

// What a node's pods occupy.
struct Occupancy {
  struct Resident {
    PodId id;
    std::int32_t priority;
  };

  Resources requested;
  std::int64_t scoredCpu = 0;
  std::int64_t scoredMemory = 0;
  std::int32_t lowestPriority = INT32_MAX;
  std::vector<Resident> pods;  // in no defined order
  std::vector<api::HostPort> ports;

  void add(Resident pod, const Footprint& footprint);
  // The pod is here.
  void remove(PodId pod, const Footprint& footprint);
  // For a dry run. The real node keeps a set of ports, so a pod that leaves frees one that another pod holds too.
  void removeAndFreePorts(PodId pod, const Footprint& footprint);

 private:
  void subtract(PodId pod, const Footprint& footprint);
};

}  // namespace ksched
