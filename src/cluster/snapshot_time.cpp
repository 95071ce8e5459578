#include "cluster/snapshot_time.h"

#include <algorithm>

#include "api/event.h"
#include "api/node.h"
#include "api/object.h"

namespace ksched {

SnapshotTime::SnapshotTime(const Cluster& cluster) {
  for (const api::ObjectPtr& object : cluster.initialObjects()) {
    now = std::max(now, object->metadata.creationTimestamp);
    if (const auto* node = api::as<api::Node>(object)) now = std::max(now, node->status.heartbeat);
    if (const auto* event = api::as<api::Event>(object)) now = std::max(now, event->lastSeen());
  }
}

}  // namespace ksched
