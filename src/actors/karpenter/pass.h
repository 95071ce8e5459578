#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "actors/karpenter/demand.h"
#include "actors/karpenter/inventory.h"
#include "actors/karpenter/machines.h"
#include "actors/karpenter/requirements.h"
#include "actors/karpenter/spreading.h"
#include "api/host_port.h"
#include "api/pod.h"
#include "api/resource_list.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/resources.h"
#include "cluster/topology.h"

// One pass of the provisioner, after pkg/controllers/provisioning/scheduling/scheduler.go.
namespace ksched::karpenter {

// A node that Karpenter has yet to launch.
struct Planned {
  Pool* pool = nullptr;
  Requirements requirements;
  Machines machines;
  Resources mostRoom;  // of any of them, for each resource
  api::ResourceList requests;
  Resources amounts;
  std::vector<api::HostPort> ports;
  std::vector<PodId> pods;
};

// The first check at which a new node of a pool fails a pod.
struct Objection {
  enum class Check : std::uint8_t { Passed, Limits, Taints, Ports, Labels, Volumes, Topology, Types };
  const Pool* pool = nullptr;
  Check check = Check::Passed;
  std::string message;  // Karpenter's
  Requirements node;    // as far as it had been narrowed
  Requirements wanted;  // for Labels and Volumes: what it does not suit
  const Spreading::Rule* rule = nullptr;
};

struct Placement {
  const Host* host = nullptr;
  const Planned* planned = nullptr;
  std::vector<Objection> objections;  // if neither; of the last try
};

class Pass {
 public:
  // Places all the pods, and uses up the inventory's room and limits.
  Pass(const Cluster& cluster, Inventory& inventory, std::vector<PodId> pods);

  const Placement& placementOf(PodId pod) const { return placements_.at(pod); }
  const std::deque<Planned>& planned() const { return planned_; }

  // How a new node of the pool would take the pod with all its wishes given up, if the pool had no limits.
  Objection tryPool(Pool pool, Demand demand, Planned& node);

 private:
  bool place(PodId pod, const Demand& demand);
  bool addTo(Host& host, const Demand& demand, const Spreading::Rules& rules);
  bool hasAttachRoom(const Host& host, const api::Pod& pod) const;
  // Narrows the node if it takes the pod. With no `objection` to fill, it is quicker.
  bool addTo(Planned& node, const Demand& demand, const Spreading::Rules& rules, Objection* objection);
  bool narrow(Planned& node, const Demand& demand, const Spreading::Rules& rules, const Requirements& volumes,
              Objection* objection);
  Objection open(Pool& pool, const Demand& demand, const Spreading::Rules& rules, Planned& node);

  const Cluster& cluster_;
  Inventory& inventory_;
  Spreading spreading_;
  std::deque<Planned> planned_;
  std::vector<Planned*> byPodCount_;
  std::unordered_map<PodId, Placement> placements_;
};

}  // namespace ksched::karpenter
