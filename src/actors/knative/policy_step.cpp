#include "actors/knative/policy_step.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>

#include "base/phrases.h"
#include "base/text.h"

namespace ksched::knative {
namespace {

constexpr std::array<std::string_view, 3> kPredicateReasons{
    "pod at full capacity", "pod increases total # of pods beyond partition count", "pod will cause an uneven spread"};

// How many domains hold each count. Few counts differ, so comparing a domain with all others takes a few steps.
class Histogram {
 public:
  void add(std::int64_t count, std::int64_t domains = 1) {
    for (Bin& bin : bins_) {
      if (bin.count != count) continue;
      bin.domains += domains;
      return;
    }
    bins_.push_back({count, domains});
  }

  std::int64_t sumOfGaps(std::int64_t count) const {
    std::int64_t sum = 0;
    for (const Bin& bin : bins_) sum += bin.domains * std::abs(count - bin.count);
    return sum;
  }

  // Leaves out one domain with the count `own`, if that is given.
  bool anyGapAbove(std::int64_t limit, std::int64_t count, std::optional<std::int64_t> own) const {
    return std::any_of(bins_.begin(), bins_.end(), [&](const Bin& bin) {
      return std::abs(count - bin.count) > limit && bin.domains > (own == bin.count ? 1 : 0);
    });
  }

 private:
  struct Bin {
    std::int64_t count;
    std::int64_t domains;
  };

  std::vector<Bin> bins_;
};

// Wraps, as Go's uint64 does.
std::uint64_t weightedScore(const Priority& priority, std::int64_t penalty) {
  const std::uint64_t top =
      priority.rule == PriorityRule::RemoveHighestOrdinal ? 0 : std::numeric_limits<std::uint64_t>::max();
  return (top - static_cast<std::uint64_t>(penalty)) * priority.weight;
}

}  // namespace

PolicyStep::PolicyStep(const Problem& problem, const Occupancy& occupancy, std::size_t vpod, outcome::VPodAction action)
    : fleet_(problem.fleet),
      policy_(action == outcome::VPodAction::Add ? problem.scheduling : *problem.descheduling),
      free_(occupancy.free()),
      entries_(occupancy.entries(vpod)),
      action_(action),
      feasible_(fleet_.schedulable()) {
  rejected_.reserve(feasible_.size());
  for (const Predicate& predicate : policy_.predicates) filter(predicate);
  if (action == outcome::VPodAction::Remove) keepPodsInStatus(problem.vpods[vpod]);
  if (action == outcome::VPodAction::Remove && feasible_.size() == 1) {
    best_ = feasible_;
  } else if (!feasible_.empty()) {
    score();
  }
}

PolicyStep::Spread PolicyStep::spreadOver(const Domains& domains) const {
  Spread spread(domains.occupied);
  for (const Occupancy::Entry& entry : entries_) {
    if (!fleet_.isSchedulable(entry.ordinal) || fleet_.pods()[entry.ordinal].name != entry.pod) continue;
    std::optional<std::int64_t>& count = spread[domains.of[entry.ordinal]];
    count = count.value_or(0) + entry.count();
  }
  return spread;
}

template <class Test>
void PolicyStep::rejectIf(const Predicate& predicate, const Test& rejects) {
  std::size_t kept = 0;
  for (const Ordinal pod : feasible_) {
    if (!predicate.validArgs || rejects(pod)) {
      rejected_.emplace_back(pod, &predicate);
    } else {
      feasible_[kept++] = pod;
    }
  }
  feasible_.resize(kept);
}

void PolicyStep::filter(const Predicate& predicate) {
  switch (predicate.rule) {
    case PredicateRule::PodFitsResources:
      return rejectIf(predicate, [&](Ordinal pod) { return free_[pod] <= 0; });
    case PredicateRule::NoMaxResourceCount:
      return filterByPartitions(predicate);
    case PredicateRule::EvenPodSpread:
      return filterBySkew(predicate);
  }
}

// A vpod may use no more pods than it has partitions.
void PolicyStep::filterByPartitions(const Predicate& predicate) {
  if (predicate.validArgs && std::cmp_less(entries_.size(), predicate.limit)) return;
  const std::vector<std::size_t>& slot = fleet_.byPod().of;
  const Spread spread = spreadOver(fleet_.byPod());
  const auto used = std::count_if(spread.begin(), spread.end(), [](const auto& count) { return count.has_value(); });
  rejectIf(predicate, [&](Ordinal pod) { return !spread[slot[pod]] && used >= predicate.limit; });
}

// Pods that are full of other vpods are not compared.
void PolicyStep::filterBySkew(const Predicate& predicate) {
  const std::vector<std::size_t>& slot = fleet_.byPod().of;
  const Spread spread = spreadOver(fleet_.byPod());
  const auto comparedCount = [&](Ordinal pod) {
    const std::int64_t count = spread[slot[pod]].value_or(0);
    return count == 0 && free_[pod] <= 0 ? std::nullopt : std::optional(count);
  };
  Histogram histogram;
  for (const Ordinal pod : fleet_.schedulable()) {
    if (const std::optional<std::int64_t> count = comparedCount(pod)) histogram.add(*count);
  }
  rejectIf(predicate, [&](Ordinal pod) {
    const std::optional<std::int64_t> own = comparedCount(pod);
    return histogram.anyGapAbove(predicate.limit, own.value_or(0) + 1, own);
  });
}

void PolicyStep::keepPodsInStatus(const VPod& vpod) {
  std::vector<bool> listed(fleet_.pods().size());
  for (const Placement& placement : vpod.status) {
    if (placement.ordinal < listed.size()) listed[placement.ordinal] = true;
  }
  std::erase_if(feasible_, [&](Ordinal pod) { return !listed[pod]; });
}

void PolicyStep::score() {
  for (const Priority& priority : policy_.priorities) {
    if (!priority.validArgs) {
      failedPriority_ = &priority;
      return;
    }
    if (!priority.superseded) penalties_.emplace_back(&priority, penalties(priority.rule));
  }
  totals_.assign(feasible_.size(), policy_.listsPriorities ? 0 : 1);
  for (const auto& [priority, ofPods] : penalties_) {
    for (std::size_t i = 0; i < totals_.size(); ++i) totals_[i] += weightedScore(*priority, ofPods[i]);
  }
  const std::uint64_t top = *std::max_element(totals_.begin(), totals_.end());
  // Read as signed numbers, the totals are in the order that the policy's author meant.
  auto meantTop = static_cast<std::int64_t>(top);
  for (std::size_t i = 0; i < totals_.size(); ++i) {
    if (totals_[i] == top) best_.push_back(feasible_[i]);
    if (static_cast<std::int64_t>(totals_[i]) <= meantTop) continue;
    meantTop = static_cast<std::int64_t>(totals_[i]);
    lostByWrapping_ = feasible_[i];
  }
}

std::vector<std::int64_t> PolicyStep::penalties(PriorityRule rule) const {
  switch (rule) {
    case PriorityRule::PodSpread:
      return unevenness(fleet_.byPod(), +1);
    case PriorityRule::NodeSpread:
      return unevenness(fleet_.byNode(), +1);
    case PriorityRule::ZoneSpread:
      return unevenness(fleet_.byZone(), +1);
    case PriorityRule::RemovePodSpread:
      return unevenness(fleet_.byPod(), -1);
    case PriorityRule::RemoveNodeSpread:
      return unevenness(fleet_.byNode(), -1);
    case PriorityRule::RemoveZoneSpread:
      return unevenness(fleet_.byZone(), -1);
    case PriorityRule::LowestOrdinal:
    case PriorityRule::RemoveHighestOrdinal:
      break;
  }
  const std::int64_t sign = rule == PriorityRule::LowestOrdinal ? 1 : -1;
  std::vector<std::int64_t> byOrdinal(feasible_.size());
  for (std::size_t i = 0; i < byOrdinal.size(); ++i) byOrdinal[i] = sign * static_cast<std::int64_t>(feasible_[i]);
  return byOrdinal;
}

// For each feasible pod, the gaps between its domain's count after `change` and those of the other domains, summed.
std::vector<std::int64_t> PolicyStep::unevenness(const Domains& domains, int change) const {
  // From here on, only the domains that are compared have a count.
  Spread spread = spreadOver(domains);
  Histogram histogram;
  if (change > 0) {
    const bool skipsFullPods = &domains == &fleet_.byPod();
    for (const Ordinal pod : fleet_.schedulable()) {
      std::optional<std::int64_t>& count = spread[domains.of[pod]];
      count = count.value_or(0);
      if (skipsFullPods && count == 0 && free_[pod] == 0) count.reset();
    }
    histogram.add(0, static_cast<std::int64_t>(domains.total - domains.occupied));
  }
  for (const std::optional<std::int64_t>& count : spread) {
    if (count) histogram.add(*count);
  }
  std::vector<std::int64_t> sums(feasible_.size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const std::optional<std::int64_t> own = spread[domains.of[feasible_[i]]];
    // The histogram also holds the pod's own domain, at a gap of 1.
    sums[i] = histogram.sumOfGaps(own.value_or(0) + change) - (own ? 1 : 0);
  }
  return sums;
}

outcome::VPodStep PolicyStep::report() const {
  const auto name = [&](Ordinal pod) { return fleet_.pods()[pod].name; };
  outcome::VPodStep step{.action = action_};
  auto rejected = rejected_;
  std::sort(rejected.begin(), rejected.end());
  for (const auto& [pod, predicate] : rejected) {
    const std::string_view reason = predicate->validArgs ? kPredicateReasons[static_cast<std::size_t>(predicate->rule)]
                                                         : outcome::kInvalidArguments;
    step.rejections.emplace_back(name(pod), outcome::VPodFailure{nameOf(predicate->rule), reason});
  }
  for (const Ordinal pod : feasible_) step.feasiblePods.push_back(name(pod));
  for (const Ordinal pod : best_) step.bestPods.push_back(name(pod));
  if (failedPriority_ != nullptr) step.scoreError = {nameOf(failedPriority_->rule), outcome::kInvalidArguments};
  for (std::size_t i = 0; i < totals_.size(); ++i) {
    outcome::VPodScore& score = step.scores.emplace_back(outcome::VPodScore{name(feasible_[i]), totals_[i]});
    for (const auto& [priority, ofPods] : penalties_) {
      const auto weighted = static_cast<std::int64_t>(static_cast<std::uint64_t>(ofPods[i]) * priority->weight);
      score.plugins.push_back({nameOf(priority->rule), weightedScore(*priority, ofPods[i]), weighted});
    }
  }
  return step;
}

}  // namespace ksched::knative
