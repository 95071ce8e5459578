#include "actors/controllers/clone_node.h"

#include <memory>
#include <unordered_set>

#include "actors/controllers/daemon_pods.h"
#include "api/conventions.h"
#include "api/devices.h"
#include "api/node.h"
#include "api/pod.h"
#include "api/storage.h"
#include "api/taint.h"
#include "api/well_known.h"
#include "apiserver/api_server.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/occupancy.h"
#include "cluster/pod_order.h"

namespace ksched::controllers {
namespace {

template <class T>
std::shared_ptr<T> renamed(const T& original, Symbol name) {
  auto copy = std::make_shared<T>(original);
  copy->metadata.name = name;
  copy->metadata.uid = apiserver::uidFor(*copy);
  copy->metadata.deletionTimestamp.reset();
  return copy;
}

api::ObjectPtr freshNode(const api::Node& like, Symbol name, const api::Labels& labels) {
  const std::shared_ptr<api::Node> node = renamed(like, name);
  for (const auto& [key, value] : like.labels()) {
    if (key == api::kHostnameLabel || value == like.metadata.name) node->metadata.labels.edit()[key] = name;
  }
  for (const auto& [key, value] : labels) node->metadata.labels.edit()[key] = value;
  node->spec.unschedulable = false;
  node->spec.providerID = {};
  std::erase_if(node->spec.taints.edit(),
                [](const api::Taint& taint) { return api::meaningOfTaint(taint.key).passes(); });
  node->status.heartbeat.reset();
  node->status.images = {};
  node->status.conditions = {};
  return node;
}

std::vector<const api::Object*> companionsOf(const Cluster& cluster, NodeId node) {
  std::vector<PodId> daemons;
  for (const Occupancy::Resident resident : cluster.occupancy(node).pods) {
    const api::Pod& pod = cluster.pod(resident.id);
    if (api::isTiedToNode(pod) && !pod.terminating()) daemons.push_back(resident.id);
  }
  sortByKey(cluster, daemons);
  std::vector<const api::Object*> companions;
  companions.reserve(daemons.size());
  for (const PodId pod : daemons) companions.push_back(&cluster.pod(pod));
  if (const auto* drivers = cluster.find<api::CsiNode>(cluster.nodeName(node))) companions.push_back(drivers);
  for (const auto* slice : cluster.all<api::ResourceSlice>()) {
    if (slice->spec.reach.nodeName == cluster.nodeName(node)) companions.push_back(slice);
  }
  return companions;
}

api::ObjectPtr movedTo(const api::Object& object, Symbol node) {
  const Symbol name(concat(object.metadata.name, '-', node));
  if (const auto* original = api::as<api::Pod>(&object)) {
    const std::shared_ptr<api::Pod> pod = renamed(*original, name);
    pod->spec.nodeName = node;
    pinToNode(*pod, node);
    return pod;
  }
  if (const auto* original = api::as<api::ResourceSlice>(&object)) {
    const std::shared_ptr<api::ResourceSlice> slice = renamed(*original, name);
    slice->spec.reach.nodeName = node;
    slice->spec.pool.name = Symbol(concat(original->spec.pool.name, '-', node));
    return slice;
  }
  const std::shared_ptr<api::CsiNode> drivers = renamed(static_cast<const api::CsiNode&>(object), node);
  for (api::CsiNodeDriver& driver : drivers->drivers) driver.nodeID = node;
  return drivers;
}

}  // namespace

Symbol nameOfClone(Symbol like, std::int64_t number) { return Symbol(concat(like, "-new-", number)); }

std::vector<api::ObjectPtr> cloneNode(const Cluster& cluster, NodeId like, std::int64_t count,
                                      const api::Labels& labels) {
  const std::vector<const api::Object*> companions = companionsOf(cluster, like);
  std::vector<api::ObjectPtr> made;
  for (std::int64_t number = 1; count > 0; ++number) {
    const Symbol name = nameOfClone(cluster.nodeName(like), number);
    if (cluster.nodeId(name)) continue;
    --count;
    made.push_back(freshNode(cluster.node(like), name, labels));
    for (const api::Object* companion : companions) made.push_back(movedTo(*companion, name));
  }
  return made;
}

}  // namespace ksched::controllers
