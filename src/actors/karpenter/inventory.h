#pragma once

#include <deque>
#include <map>
#include <vector>

#include "actors/karpenter/demand.h"
#include "actors/karpenter/machines.h"
#include "actors/karpenter/requirements.h"
#include "api/host_port.h"
#include "api/karpenter.h"
#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/resource_list.h"
#include "api/symbol_map.h"
#include "api/taint.h"
#include "base/symbol.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/resources.h"

// What Karpenter knows when a pass begins: its settings, its pools and the nodes that exist or are on their way.
namespace ksched::karpenter {

struct Pool {
  const api::NodePool* object = nullptr;
  const api::Object* nodeClass = nullptr;  // null if the snapshot lacks it
  bool ready = false;
  Requirements requirements;
  Machines catalogue;
  Machines machines;       // those that its requirements allow
  api::ResourceList left;  // of its limits
  api::ResourceList daemonRequests;
  std::vector<api::HostPort> daemonPorts;

  Symbol name() const { return object->metadata.name; }
};

// A Node, a NodeClaim, or the pair of them.
struct Host {
  const api::Node* node = nullptr;
  const api::NodeClaim* claim = nullptr;
  NodeId id;
  Symbol name;
  bool initialized = false;
  api::Labels labels;
  std::vector<api::Taint> taints;  // less those that its start will remove
  api::ResourceList capacity;
  api::ResourceList allocatable;

  // These change as it takes pods.
  Requirements requirements;
  Resources room;
  std::vector<api::HostPort> ports;
  std::vector<const api::Pod*> added;
};

// Those of the node class, or else those of no class.
std::vector<const api::InstanceTypes*> cataloguesFor(const Cluster& cluster, Symbol nodeClass);

struct Inventory {
  Inventory(const Cluster& cluster, Warnings& warnings);
  Inventory(const Inventory&) = delete;
  Inventory& operator=(const Inventory&) = delete;

  bool heedsPreferences = true;
  bool bendsMinValues = false;
  OpenKeys openKeys = wellKnownKeys();
  std::vector<Symbol> lostZones;
  std::vector<Demand> daemons;
  std::vector<Pool> pools;                     // in the order in which they are tried
  std::vector<Host> hosts;                     // likewise
  std::vector<PodId> displaced;                // of the nodes that are being deleted
  const api::NodeClaim* unlaunched = nullptr;  // while there is one, Karpenter waits

 private:
  void readSettings(const Cluster& cluster, Warnings& warnings);
  void readDaemons(const Cluster& cluster);
  void readHosts(const Cluster& cluster);
  void addHost(const Cluster& cluster, const api::Node* node, const api::NodeClaim* claim);
  Machines catalogueOf(const Cluster& cluster, const api::NodePool& pool);
  Pool poolOf(const Cluster& cluster, const api::NodePool& object);

  double memoryOverhead_ = 0.075;
  std::map<Symbol, std::deque<Machine>, ByText> catalogues_;  // by node class
};

}  // namespace ksched::karpenter
