#include "actors/knative/placer.h"

#include <algorithm>
#include <utility>

#include "actors/knative/policy_step.h"
#include "base/hash.h"

namespace ksched::knative {
namespace {

using Room = std::vector<std::int64_t>;  // free vreplicas by ordinal

// Drops what is on unschedulable pods, and what overcommits a pod.
Placements withoutExcess(const Placements& placements, const Fleet& fleet, Room& free) {
  Placements kept;
  for (Placement placement : placements) {
    if (!fleet.isSchedulable(placement.ordinal)) continue;
    const std::int64_t excess = std::clamp<std::int64_t>(-free[placement.ordinal], 0, placement.count);
    placement.count -= excess;
    free[placement.ordinal] += excess;
    if (placement.count > 0) kept.push_back(placement);
  }
  return kept;
}

void takeFromEnd(Placements& placements, std::int64_t surplus) {
  while (surplus > 0) {
    const std::int64_t taken = std::min(surplus, placements.back().count);
    surplus -= taken;
    placements.back().count -= taken;
    if (placements.back().count == 0) placements.pop_back();
  }
}

// Fills the listed pods, then every pod by ordinal, schedulable or not, as the real one does. Returns how many are
// left.
std::int64_t fillUp(Placements& placements, std::int64_t missing, const Fleet& fleet, Room& free) {
  const auto take = [&](Ordinal pod) {
    const std::int64_t taken = std::clamp<std::int64_t>(free[pod], 0, missing);
    free[pod] -= taken;
    missing -= taken;
    return taken;
  };
  for (Placement& placement : placements) placement.count += take(placement.ordinal);
  for (Ordinal pod = 0; pod < free.size() && missing > 0; ++pod) {
    if (const std::int64_t taken = take(pod); taken > 0) placements.push_back({fleet.pods()[pod].name, pod, taken});
  }
  return missing;
}

// Gives one to each pod with room, round after round, new pods first. Returns how many are left.
std::int64_t dealOut(Placements& placements, std::int64_t missing, const Fleet& fleet, Room& free) {
  std::vector<bool> used(free.size());
  for (const Placement& placement : placements) used[placement.ordinal] = true;
  Placements order;
  for (const Ordinal pod : fleet.schedulable()) {
    if (!used[pod]) order.push_back({fleet.pods()[pod].name, pod, 0});
  }
  order.insert(order.end(), placements.begin(), placements.end());
  for (std::int64_t before = -1; missing != before;) {
    before = missing;
    for (Placement& placement : order) {
      if (missing == 0 || free[placement.ordinal] <= 0) continue;
      ++placement.count;
      --free[placement.ordinal];
      --missing;
    }
  }
  std::erase_if(order, [](const Placement& placement) { return placement.count == 0; });
  placements = std::move(order);
  return missing;
}

Placements::iterator findOrdinal(Placements& placements, Ordinal pod) {
  return std::find_if(placements.begin(), placements.end(), [&](const Placement& on) { return on.ordinal == pod; });
}

}  // namespace

Placer::Placer(const Problem& problem, std::uint64_t seed)
    : problem_(problem), seed_(seed), lacksNode_(!problem.fleet.absentNode().empty()), occupancy_(problem) {}

Answer Placer::place(std::size_t vpod, bool detail) {
  if (lacksNode_) return {};
  vpod_ = vpod;
  detail_ = detail;
  // A stream for each vpod, so that adding another vpod changes none of its draws.
  random_ = Random(mix(seed_, std::hash<api::NamespacedName>()(problem_.vpods[vpod].key())));
  answer_ = {.target = problem_.vpods[vpod].wanted, .heldByOthers = occupancy_.heldByOthers(vpod)};
  if (problem_.algorithm == api::VPodAlgorithm::Current) {
    placeByRounds();
  } else {
    placeFromStatus();
  }
  sortByOrdinal(answer_.placements);
  return std::move(answer_);
}

// The algorithm `current`, which starts from its own reservations.
void Placer::placeByRounds() {
  Placements held;
  for (const Occupancy::Entry& entry : occupancy_.entries(vpod_))
    held.push_back({entry.pod, entry.ordinal, entry.count()});
  sortByOrdinal(held);
  Room free = occupancy_.free();
  Placements& placements = answer_.placements = withoutExcess(held, problem_.fleet, free);

  const auto schedulable = static_cast<std::int64_t>(problem_.fleet.schedulable().size());
  answer_.target = std::max(answer_.target, std::min(problem_.minReplicas, schedulable));
  const std::int64_t missing = answer_.target - total(placements);
  if (missing < 0) takeFromEnd(placements, -missing);
  if (missing > 0) answer_.left = dealOut(placements, missing, problem_.fleet, free);
  occupancy_.replace(vpod_, placements);
}

// The algorithms `maxfillup` and `policy`.
void Placer::placeFromStatus() {
  const VPod& vpod = problem_.vpods[vpod_];
  Room free = occupancy_.free();
  if (settled_) occupancy_.release(*settled_);
  settled_ = total(vpod.status) >= vpod.wanted ? std::optional(vpod_) : std::nullopt;

  Placements& placements = answer_.placements = withoutExcess(vpod.status, problem_.fleet, free);
  const std::int64_t missing = vpod.wanted - total(placements);
  if (problem_.algorithm == api::VPodAlgorithm::MaxFillUp) {
    if (missing < 0) takeFromEnd(placements, -missing);
    if (missing > 0) answer_.left = fillUp(placements, missing, problem_.fleet, free);
  } else if (missing != 0) {
    answer_.heldByOthers = occupancy_.heldByOthers(vpod_);
    if (missing < 0 && problem_.descheduling) {
      removeByPolicy();
    } else {
      addByPolicy();
    }
  }
  occupancy_.reserve(vpod_, placements);
}

// Places every wanted vreplica anew.
void Placer::addByPolicy() {
  Placements& placements = answer_.placements;
  for (Placement& placement : placements) placement.count = 0;
  occupancy_.reserve(vpod_, placements);
  placements.clear();
  for (answer_.left = answer_.target; answer_.left > 0; --answer_.left) {
    const std::optional<Ordinal> pod = choosePod(outcome::VPodAction::Add);
    if (!pod) {
      occupancy_.reserve(vpod_, placements);
      answer_.abandoned = std::exchange(placements, problem_.vpods[vpod_].status);
      return;
    }
    auto entry = findOrdinal(placements, *pod);
    if (entry == placements.end()) entry = placements.insert(entry, {problem_.fleet.pods()[*pod].name, *pod, 0});
    ++entry->count;
    occupancy_.reserve(vpod_, *entry);
  }
}

void Placer::removeByPolicy() {
  Placements& placements = answer_.placements;
  const std::int64_t surplus = total(placements) - answer_.target;
  for (std::int64_t step = 0; step < surplus; ++step) {
    const std::optional<Ordinal> pod = choosePod(outcome::VPodAction::Remove);
    if (!pod) return;
    // A dropped entry keeps its last count reserved, so its pod can be chosen again, to no effect.
    if (const auto entry = findOrdinal(placements, *pod); entry != placements.end()) {
      if (--entry->count == 0) {
        placements.erase(entry);
      } else {
        occupancy_.reserve(vpod_, *entry);
      }
    }
    if (step == 0 || placements.empty()) occupancy_.reserve(vpod_, placements);
  }
}

std::optional<Ordinal> Placer::choosePod(outcome::VPodAction action) {
  const PolicyStep step(problem_, occupancy_, vpod_, action);
  const std::vector<Ordinal>& best = step.best();
  if (detail_ && !answer_.firstStep) answer_.firstStep = step.report();
  if (best.empty()) {
    if (detail_) answer_.failedStep = step.report();
    return std::nullopt;
  }
  if (step.lostByWrapping() && answer_.lostByWrapping.empty()) {
    answer_.lostByWrapping = problem_.fleet.pods()[*step.lostByWrapping()].name;
  }
  answer_.tied = answer_.tied || best.size() > 1;
  return best[random_.below(best.size())];
}

}  // namespace ksched::knative
