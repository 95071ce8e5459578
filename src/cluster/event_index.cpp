#include "cluster/event_index.h"

#include <algorithm>

#include "base/maps.h"

namespace ksched {

EventIndex::EventIndex(const Cluster& cluster) {
  for (const auto* event : cluster.all<api::Event>()) {
    if (event->isKept()) events_[{event->involvedObject.ns, event->involvedObject.name}].push_back(event);
  }
}

std::vector<const api::Event*> EventIndex::about(const api::Object& object) const {
  std::vector<const api::Event*> found = entryOrEmpty(events_, object.key());
  std::erase_if(found, [&](const api::Event* event) {
    const api::Event::Reference& subject = event->involvedObject;
    return subject.kind != object.kind().name || (!subject.uid.empty() && subject.uid != object.metadata.uid);
  });
  std::ranges::reverse(found);
  std::ranges::stable_sort(found, std::greater(), &api::Event::lastSeen);
  return found;
}

}  // namespace ksched
