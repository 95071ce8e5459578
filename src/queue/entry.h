#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "framework/profile.h"
#include "outcome/queue_history.h"
#include "queue/shapes.h"

namespace ksched::queue {

using outcome::Place;

// A pending pod, as the queue knows it.
struct Entry {
  QueuedPod queued;
  const Profile* profile = nullptr;
  Place place = Place::None;  // None during its cycle, and while it waits at Permit

  std::vector<Symbol> rejectors;
  Symbol gatedBy;
  std::int64_t rejections = 0;
  std::int64_t errorsInARow = 0;
  Time failedAt;  // or when it came, if it has not been tried
  Time backoffEnd;

  // Where it is: in a heap, or in its cohort of the pool.
  std::size_t position = 0;
  std::uint32_t group = 0;
  ShapeId shape;

  PodId id() const { return queued.id; }
  bool inPool() const { return place == Place::Unschedulable || place == Place::Gated; }
  // No cluster event can help a pod with scheduling gates.
  bool hasSchedulingGates() const { return gatedBy == "SchedulingGates"; }
};

}  // namespace ksched::queue
