#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "actors/knative/occupancy.h"
#include "actors/knative/vpod_outcome.h"
#include "base/random.h"

namespace ksched::knative {

// What the scheduler returns for one vpod, and how it got there.
struct Answer {
  Placements placements;  // by ordinal
  std::int64_t target = 0;
  std::int64_t left = 0;
  Placements abandoned;                    // how far `policy` got before it fell back to the status
  std::vector<std::int64_t> heldByOthers;  // by ordinal
  std::optional<outcome::VPodStep> firstStep;
  std::optional<outcome::VPodStep> failedStep;
  bool tied = false;      // some step chose at random
  Symbol lostByWrapping;  // the first pod that lost a step only because its score wrapped
};

// One running scheduler: each vpod sees what those before it reserved.
class Placer {
 public:
  Placer(const Problem& problem, std::uint64_t seed);

  // Call it once for a vpod. Steps are reported only with `detail`. Empty if a pod's Node is absent.
  Answer place(std::size_t vpod, bool detail);
  // As if the vpod had not been placed.
  void forget(std::size_t vpod) { occupancy_.release(vpod); }

 private:
  void placeByRounds();
  void placeFromStatus();
  void addByPolicy();
  void removeByPolicy();
  std::optional<Ordinal> choosePod(outcome::VPodAction action);

  const Problem& problem_;
  std::uint64_t seed_;
  bool lacksNode_;
  Occupancy occupancy_;
  std::optional<std::size_t> settled_;  // the last vpod, if its reservations go once the next has seen them

  // Of the vpod being placed.
  std::size_t vpod_ = 0;
  bool detail_ = false;
  Random random_{0};
  Answer answer_;
};

}  // namespace ksched::knative
