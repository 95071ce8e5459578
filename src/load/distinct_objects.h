#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "api/snapshot.h"

namespace ksched::load {

// Objects by kind, namespace and name. Open addressing: a node for each of a million pods would show in time and
// memory.
class DistinctObjects {
 public:
  explicit DistinctObjects(std::size_t most);

  // An object that comes again takes the place of the earlier one, but a manifest is always on top of a stored object.
  void add(api::ObjectPtr object);
  // Its objects, and those that they replaced.
  void addAll(const api::Snapshot& snapshot);
  // Sets `objects` and `replaced`.
  void moveInto(api::Snapshot& snapshot) &&;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = 0;  // the position plus 1; 0 in a free slot
  };

  // That of its twin, or a new one at the end.
  std::size_t positionFor(const api::Object& object);

  std::vector<Slot> slots_;
  std::vector<api::ObjectPtr> objects_;
  std::map<std::size_t, api::ObjectPtr> replaced_;  // by the position of the manifest
};

}  // namespace ksched::load
