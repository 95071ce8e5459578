#include "actors/kueue/victims.h"

#include <algorithm>
#include <cstdint>
#include <deque>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "api/kueue.h"
#include "base/lists.h"
#include "base/maps.h"

namespace ksched::kueue {

namespace {

constexpr std::string_view kInQueue = "InClusterQueue";
constexpr std::string_view kReclaimed = "InCohortReclamation";

struct Prospect {
  enum class Class : std::uint8_t { Reclaimable, OfOtherQueue, OfSameQueue };
  Applicant* workload;
  Class kind;
  const Branch* ancestor = nullptr;  // the lowest that it has in common with the preemptor
  bool yieldsToBorrower = false;
};

class VictimSearch {
 public:
  VictimSearch(const Ledger& ledger, const Applicant& preemptor, const Usage& wanted, const std::vector<Slot>& lacking)
      : ledger_(ledger),
        preemptor_(preemptor),
        own_(*preemptor.queue),
        policy_(*own_.queue),
        wanted_(wanted),
        lacking_(lacking) {}

  Victims classical() {
    gather();
    const auto has = [&](Prospect::Class kind) { return std::ranges::count(prospects_, kind, &Prospect::kind) > 0; };
    const bool mayNotBorrow = policy_.borrowWithinCohort <= api::Preempts::Never;
    const bool isBelowNominal =
        std::ranges::all_of(lacking_, [&](Slot slot) { return own_.account(slot).use < own_.account(slot).quota; });
    if ((!has(Prospect::Class::Reclaimable) && !has(Prospect::Class::OfOtherQueue)) ||
        (mayNotBorrow && !isBelowNominal))
      return pass(true);
    const bool borrowsFirst = !mayNotBorrow || has(Prospect::Class::Reclaimable);
    const Victims first = pass(borrowsFirst);
    return first.empty() ? pass(!borrowsFirst) : first;
  }

  Victims fair() {
    gather();
    std::vector<Prospect> spared;
    preemptor_.queue->charge(wanted_, 1);
    const bool fits = takeFairly(ledger_.config.fairRules[0], spared) ||
                      (ledger_.config.fairRules.size() > 1 && takeOnePerQueue(spared));
    preemptor_.queue->charge(wanted_, -1);
    return conclude(fits, true);
  }

 private:
  bool allows(api::Preempts policy, const Applicant& other) const {
    if (policy <= api::Preempts::Never ||
        std::ranges::none_of(other.usage, [&](const auto& one) { return contains(lacking_, one.first); }))
      return false;
    const bool isNewerEqual = other.priority == preemptor_.priority && preemptor_.queuedAt < other.queuedAt;
    return policy == api::Preempts::Any || other.priority < preemptor_.priority ||
           (policy == api::Preempts::LowerOrNewerEqualPriority && isNewerEqual);
  }

  void gatherBelow(const Branch& branch, const Branch& ancestor, bool isReclaimable) {
    if (!branch.whyInactive.empty() ||
        (!branch.isOver(lacking_) && (ledger_.config.fairRules.empty() || branch.queue != nullptr)))
      return;
    for (const Branch* child : branch.children) gatherBelow(*child, ancestor, isReclaimable);
    for (Applicant* other : entryOrEmpty(ledger_.holders, &branch)) {
      const bool yields = policy_.borrowWithinCohort > api::Preempts::Never && other->priority < preemptor_.priority &&
                          other->priority <= policy_.maxPriorityThreshold.value_or(INT32_MAX);
      if (allows(policy_.reclaimWithinCohort, *other))
        prospects_.push_back(
            {other, isReclaimable ? Prospect::Class::Reclaimable : Prospect::Class::OfOtherQueue, &ancestor, yields});
    }
  }

  void gather() {
    for (Applicant* other : policy_.withinClusterQueue > api::Preempts::Never ? entryOrEmpty(ledger_.holders, &own_)
                                                                              : std::vector<Applicant*>()) {
      if (allows(policy_.withinClusterQueue, *other)) prospects_.push_back({other, Prospect::Class::OfSameQueue});
    }
    Usage rest = wanted_;
    bool isAtHome = false;
    for (const Branch* below = &own_; below->parent != nullptr && policy_.reclaimWithinCohort > api::Preempts::Never;
         below = below->parent) {
      isAtHome = isAtHome ||
                 std::ranges::none_of(rest, [&](const auto& one) { return below->borrowsWith(one.first, one.second); });
      for (auto& [slot, amount] : rest) amount = std::max<std::int64_t>(amount - below->account(slot).spare(), 0);
      for (const Branch* sibling : below->parent->children) {
        if (sibling != below) gatherBelow(*sibling, *below->parent, isAtHome && ledger_.config.fairRules.empty());
      }
    }
    std::ranges::stable_sort(prospects_, {}, [](const Prospect& one) {
      const Applicant& workload = *one.workload;
      return std::tuple(!workload.object->is("Evicted"), one.kind, workload.priority, -workload.reservedAt.nanos,
                        workload.object->metadata.uid.text());
    });
  }

  bool fits(bool mayBorrow) const {
    return own_.fits(wanted_) && (mayBorrow || std::ranges::none_of(wanted_, [&](const auto& one) {
                                    return own_.borrowsWith(one.first, one.second);
                                  }));
  }

  void take(const Prospect& prospect, std::string_view reason) {
    prospect.workload->queue->charge(prospect.workload->usage, -1);
    taken_.push_back({prospect.workload, reason});
  }

  // Spares those that it can, and restores all quotas.
  Victims conclude(bool found, bool mayBorrow) {
    for (std::size_t after = found ? taken_.size() - 1 : 0; after > 0; --after) {
      charge({taken_[after - 1]}, 1);
      if (!fits(mayBorrow)) {
        charge({taken_[after - 1]}, -1);
      } else {
        taken_.erase(taken_.begin() + static_cast<std::ptrdiff_t>(after - 1));
      }
    }
    charge(taken_, 1);
    Victims victims = std::exchange(taken_, {});
    return found ? victims : Victims();
  }

  Victims pass(bool mayBorrow) {
    for (const Prospect& prospect : prospects_) {
      const bool isOfOther = prospect.kind == Prospect::Class::OfOtherQueue;
      bool isValid = !mayBorrow || !isOfOther || prospect.yieldsToBorrower;
      for (const Branch* branch = prospect.workload->queue; prospect.ancestor != nullptr && branch != prospect.ancestor;
           branch = branch->parent)
        isValid = isValid && branch->isOver(lacking_);
      if (!isValid) continue;
      take(prospect, prospect.ancestor == nullptr             ? kInQueue
                     : isOfOther && prospect.yieldsToBorrower ? "InCohortReclaimWhileBorrowing"
                                                              : kReclaimed);
      if (fits(mayBorrow)) return conclude(true, mayBorrow);
    }
    return conclude(false, mayBorrow);
  }

  // Fair sharing. The preemptor's own usage is charged meanwhile, as the shares must count it.
  bool fitsOnceUncharged() {
    preemptor_.queue->charge(wanted_, -1);
    const bool answer = fits(true);
    preemptor_.queue->charge(wanted_, 1);
    return answer;
  }

  static const Branch& childTowards(const Branch& ancestor, const Branch& queue) {
    return queue.parent == &ancestor ? queue : childTowards(ancestor, *queue.parent);
  }

  // One for each queue. They point into one list, so their addresses give its order.
  using ProspectLines = std::vector<std::deque<const Prospect*>>;

  static ProspectLines linesOf(const std::vector<Prospect>& prospects) {
    ProspectLines lines;
    std::unordered_map<const Branch*, std::size_t> places;
    for (const Prospect& one : prospects) {
      const auto [place, isNew] = places.try_emplace(one.workload->queue, lines.size());
      (isNew ? lines.emplace_back() : lines[place->second]).push_back(&one);
    }
    return lines;
  }

  // The queue that the highest shares lead to, from the root down. Branches that borrow nothing are left alone.
  static ProspectLines::iterator nextOf(ProspectLines& lines) {
    std::erase_if(lines, [](const std::deque<const Prospect*>& line) {
      if (line.empty()) return true;
      const Prospect& one = *line.front();
      bool borrows = true;
      for (const Branch* branch = one.workload->queue; one.ancestor != nullptr && branch != one.ancestor;
           branch = branch->parent)
        borrows = borrows && branch->share() > 0;
      return !borrows;
    });
    return std::ranges::max_element(lines, {}, [&](const std::deque<const Prospect*>& line) {
      std::vector<double> shares;
      for (const Branch* branch = line.front()->workload->queue; branch->parent != nullptr; branch = branch->parent)
        shares.insert(shares.begin(), branch->share());
      return std::pair(std::move(shares), lines[0].front() - line.front());
    });
  }

  bool isFair(FairRule rule, const Prospect& prospect) const {
    Applicant& other = *prospect.workload;
    const double own = childTowards(*prospect.ancestor, own_).share();
    const Branch& theirs = childTowards(*prospect.ancestor, *other.queue);
    if (rule == FairRule::LessThanInitialShare) return own < theirs.share();
    other.queue->charge(other.usage, -1);
    const double without = theirs.share();
    other.queue->charge(other.usage, 1);
    return own <= without;
  }

  std::string_view fairReason() const { return own_.isOver(lacking_) ? "InCohortFairSharing" : kReclaimed; }

  bool takeFairly(FairRule rule, std::vector<Prospect>& spared) {
    ProspectLines lines = linesOf(prospects_);
    for (auto next = nextOf(lines); next != lines.end(); next = nextOf(lines)) {
      const Prospect& prospect = *next->front();
      next->pop_front();
      if (prospect.ancestor != nullptr && own_.isOver(lacking_) && !isFair(rule, prospect)) {
        spared.push_back(prospect);
        continue;
      }
      take(prospect, prospect.ancestor == nullptr ? kInQueue : fairReason());
      if (fitsOnceUncharged()) return true;
    }
    return false;
  }

  bool takeOnePerQueue(const std::vector<Prospect>& spared) {
    ProspectLines lines = linesOf(spared);
    for (auto next = nextOf(lines); next != lines.end(); next = nextOf(lines)) {
      const Prospect& prospect = *next->front();
      next->clear();
      if (!isFair(FairRule::LessThanInitialShare, prospect)) continue;
      take(prospect, fairReason());
      if (fitsOnceUncharged()) return true;
    }
    return false;
  }

  const Ledger& ledger_;
  const Applicant& preemptor_;
  const Branch& own_;
  const api::ClusterQueue& policy_;
  const Usage& wanted_;
  const std::vector<Slot>& lacking_;
  std::vector<Prospect> prospects_;
  Victims taken_;
};

}  // namespace

Victims victimsFor(const Ledger& ledger, const Applicant& preemptor, const Usage& wanted,
                   const std::vector<Slot>& lacking) {
  VictimSearch search(ledger, preemptor, wanted, lacking);
  return ledger.config.fairRules.empty() ? search.classical() : search.fair();
}

void charge(const Victims& victims, int sign) {
  for (const Victim& victim : victims) victim.workload->queue->charge(victim.workload->usage, sign);
}

}  // namespace ksched::kueue
