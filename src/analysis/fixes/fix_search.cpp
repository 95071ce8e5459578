#include "analysis/fixes/fix_search.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "analysis/causes/victims.h"
#include "analysis/fixes/fix_wording.h"
#include "apiserver/limit_range.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "framework/placement.h"

namespace ksched::analysis {
namespace {

// Two slight steps beat a serious one, and any three others beat a last resort.
constexpr std::array<double, 4> kCostOfRisk{1, 2, 4, 16};
constexpr double kCostOfRivals = 1;

double costOf(const Proposal& step) { return kCostOfRisk[static_cast<std::size_t>(step.risk)] + step.size; }

// A try is one or two cycles, so larger clusters get fewer.
std::size_t triesFor(const Cluster& cluster) {
  return std::clamp<std::size_t>(200'000 / std::max<std::size_t>(cluster.nodeCount(), 1), 40, 200);
}

class FixSearch {
 public:
  FixSearch(const scheduler::Scheduler& scheduler, Cluster& cluster, Goal& goal)
      : scheduler_(scheduler), cluster_(cluster), goal_(goal) {}

  Fixes run(std::size_t wanted) {
    Fixes fixes{.budget = triesFor(cluster_)};
    extend({}, probe({}).proposals);
    while (!open_.empty() && unbeatable() < wanted && fixes.tried < fixes.budget) {
      FixSteps path = std::move(open_.extract(open_.begin()).mapped());
      if (repeatsAFix(path) || breaksALimitRange(*path.back())) continue;
      ++fixes.tried;
      attempt(path);
    }
    std::stable_sort(found_.begin(), found_.end(), [](const Found& a, const Found& b) { return a.cost < b.cost; });
    if (found_.size() > wanted) found_.resize(wanted);
    for (Found& found : found_) fixes.best.push_back(std::move(found.fix));
    return fixes;
  }

 private:
  struct Found {
    CheckedFix fix;
    double cost;
    std::multiset<std::string_view> actions;
  };

  static double costOfPath(const FixSteps& path) {
    double cost = 0;
    for (const Proposal* step : path) cost += costOf(*step);
    return cost;
  }

  static std::multiset<std::string_view> actionsOf(const FixSteps& path) {
    std::multiset<std::string_view> actions;
    for (const Proposal* step : path) actions.insert(step->action);
    return actions;
  }

  // Rivals add to a fix's cost only once it is found, so a path that is still open may beat it.
  std::size_t unbeatable() const {
    const auto isCheaper = [&](const Found& found) { return found.cost <= open_.begin()->first; };
    return static_cast<std::size_t>(std::count_if(found_.begin(), found_.end(), isCheaper));
  }

  bool repeatsAFix(const FixSteps& path) const {
    const std::multiset<std::string_view> actions = actionsOf(path);
    return std::any_of(found_.begin(), found_.end(), [&](const Found& found) {
      return std::includes(actions.begin(), actions.end(), found.actions.begin(), found.actions.end());
    });
  }

  // The changed pod is created anew, so a LimitRange that would refuse it rules the change out.
  bool breaksALimitRange(const Proposal& step) const {
    if (step.patch.requests.empty()) return false;
    for (const Edit& edit : step.edits) {
      const auto* put = std::get_if<Put>(&edit);
      const auto* pod = put != nullptr ? api::as<api::Pod>(put->object) : nullptr;
      if (pod == nullptr) continue;
      for (const auto* range : cluster_.all<api::LimitRange>(pod->metadata.ns)) {
        if (!apiserver::checkLimitRange(*range, *pod, cluster_.release()).empty()) return true;
      }
    }
    return false;
  }

  void applyAll(const FixSteps& path) {
    for (const Proposal* step : path) cluster_.applyAll(step->edits);
  }

  Probe probe(const FixSteps& path) {
    const Transaction transaction(cluster_);
    applyAll(path);
    return goal_.probe(cluster_, path);
  }

  void extend(const FixSteps& path, Proposals proposals) {
    if (path.size() == kMostStepsInAFix) return;
    std::set<std::string> taken;
    for (const Proposal* step : path) taken.insert(step->summary);
    for (Proposal& proposal : proposals) {
      std::set<std::string> summaries = taken;
      if (!summaries.insert(proposal.summary).second || !seen_.insert(std::move(summaries)).second) continue;
      FixSteps longer = path;
      longer.push_back(&proposals_.emplace_back(std::move(proposal)));
      const double leastCost = costOfPath(longer) + longer.back()->obstaclesLeft * kCostOfRisk[0];
      open_.emplace(leastCost, std::move(longer));
    }
  }

  // Finds a node for each pod that the last step displaces, while the room that they leave is taken.
  bool rehouse(FixSteps& path) {
    Proposal step = *path.back();
    const Transaction transaction(cluster_);
    applyAll(path);
    if (const PodId pod = goal_.beneficiary(); pod && step.node) {
      // Other obstacles may still keep it off the node, so it takes the room whatever its cycle says.
      const scheduler::Attempt own = attemptAlone(scheduler_, cluster_, pod, outcome::Detail::Brief);
      cluster_.applyAll(own.decision.reservations);
      cluster_.apply(placedOn(cluster_.pod(pod), cluster_.nodeName(step.node), Placed::Bound));
    }
    std::vector<std::string> nodes;
    for (const PodId pod : step.displaced) {
      const scheduler::Attempt placed = attemptAlone(scheduler_, cluster_, pod, outcome::Detail::Brief);
      if (placed.outcome.result != outcome::Result::Scheduled) return false;
      for (const Edit& edit : placementEdits(placed.decision, Placed::Bound)) {
        cluster_.apply(step.edits.emplace_back(edit));
      }
      addOnce(nodes, placed.outcome.node.str());
    }
    step.landing = concat(step.displaced.size() == 1 ? " (it fits on " : " (they fit on ", someOf(nodes), ')');
    path.back() = &proposals_.emplace_back(std::move(step));
    return true;
  }

  void attempt(FixSteps& path) {
    if (!path.back()->displaced.empty() && !rehouse(path)) return;
    Probe result = probe(path);
    if (!result.reached) {
      extend(path, std::move(result.proposals));
      return;
    }
    CheckedFix checked = wordFix(cluster_, path);
    checked.fix.node = result.node;
    checked.result = result.result;
    const Transaction transaction(cluster_);
    applyAll(path);
    if (!result.victims.empty()) {
      checked.fix.cautions.insert(checked.fix.cautions.begin(),
                                  concat("It evicts ", victimNames(cluster_, result.victims), '.'));
    }
    checked.fix.contestedBy = goal_.rivals(cluster_, result);
    const double cost = costOfPath(path) + (checked.fix.contestedBy.empty() ? 0 : kCostOfRivals);
    found_.push_back({std::move(checked), cost, actionsOf(path)});
  }

  const scheduler::Scheduler& scheduler_;
  Cluster& cluster_;
  Goal& goal_;
  std::deque<Proposal> proposals_;        // paths point into it
  std::multimap<double, FixSteps> open_;  // by the least that a fix which starts so can cost
  std::set<std::set<std::string>> seen_;
  std::vector<Found> found_;
};

}  // namespace

Fixes searchFixes(const scheduler::Scheduler& scheduler, Cluster& cluster, Goal& goal, std::size_t wanted) {
  return FixSearch(scheduler, cluster, goal).run(wanted);
}

}  // namespace ksched::analysis
