#pragma once

#include <unordered_map>
#include <vector>

#include "api/event.h"
#include "api/object.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"

namespace ksched {

// The Events of the snapshot that we keep the text of, by their object.
class EventIndex final : public Index {
 public:
  explicit EventIndex(const Cluster& cluster);
  // Events are not edited.
  void update(const Delta& /*change*/) override {}

  // The newest first. A StatefulSet's pod inherits the name, but not the events, of the one before it.
  std::vector<const api::Event*> about(const api::Object& object) const;

 private:
  std::unordered_map<api::NamespacedName, std::vector<const api::Event*>> events_;
};

}  // namespace ksched
