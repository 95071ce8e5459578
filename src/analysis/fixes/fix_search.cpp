#include "analysis/fixes/fix_search.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <span>

#include "actors/autoscalers/new_nodes_section.h"
#include "actors/controllers/replacement.h"
#include "actors/kueue/jobs.h"
#include "analysis/causes/victims.h"
#include "analysis/fixes/carry_out.h"
#include "analysis/fixes/fix_wording.h"
#include "api/conventions.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/edit.h"
#include "cluster/owner.h"
#include "cluster/watch.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "outcome/fix.h"
#include "world/settle.h"

namespace ksched::analysis {
namespace {

// Two steps of one rank mostly beat one of the next.
constexpr double kCostOfRank = 3;
constexpr double kCostOfLastResort = 100;
constexpr double kCostOfRivals = 0.4;
constexpr std::size_t kMostRepeats = 24;

// A step that is done again counts once.
FixSteps distinctSteps(const FixSteps& path) {
  FixSteps distinct;
  for (const Proposal* step : path) {
    if (!repeats(step->action) || std::ranges::count(distinct, step->action, &Proposal::action) == 0)
      distinct.push_back(step);
  }
  return distinct;
}

double costOf(const FixSteps& path) {
  int rank = 0;
  double cost = std::ranges::any_of(path, &Proposal::isLastResort) ? kCostOfLastResort : 0;
  for (const Proposal* step : distinctSteps(path)) {
    rank = std::max(rank, rankOf(step->action));
    cost += 1 + step->size;
  }
  return cost + kCostOfRank * rank;
}

std::multiset<Action> actionsOf(const FixSteps& path) {
  std::multiset<Action> actions;
  for (const Proposal* step : distinctSteps(path)) actions.insert(step->action);
  return actions;
}

// A step must not undo or overtake an earlier one, and one by hand must not hide among commands that can be pasted.
bool goesWith(const Proposal& next, const FixSteps& path) {
  const auto isByHand = [](const Proposal& step) { return step.first<Otherwise>() != nullptr; };
  return std::ranges::none_of(path, [&](const Proposal* step) {
    const bool undoes = step->action == Action::UndoRollout || next.action == Action::UndoRollout;
    const bool again = step->action == next.action && (step->summary == next.summary || !addsUp(next.action));
    return undoes || again ||
           (isByHand(*step) != isByHand(next) && step->first<AddNodes>() == nullptr &&
            next.first<AddNodes>() == nullptr);
  });
}

// Whether `later` sets every field anew that `step` sets.
bool overwrites(const Proposal& later, const Proposal& step) {
  const Patch* again = later.first<Patch>();
  const Patch* first = step.first<Patch>();
  if (again == nullptr || first == nullptr || step.changes.size() > 1 || again->target != first->target) return false;
  return std::ranges::all_of(first->ops, [&](const Op& op) {
    return op.verb == Op::Verb::Set && std::ranges::count(again->ops, op.path, &Op::path) > 0;
  });
}

// A try is a cycle or two, and a check a run of the workload, so larger clusters get fewer.
std::size_t triesFor(const Cluster& cluster) {
  return std::clamp<std::size_t>(200'000 / std::max<std::size_t>(cluster.nodeCount(), 1), 40, 200);
}

class FixSearch {
 public:
  FixSearch(const actors::Settings& world, Cluster& cluster, Goal& goal)
      : world_(world), cluster_(cluster), goal_(goal) {}

  Fixes run(std::size_t wanted) {
    Fixes fixes{.budget = triesFor(cluster_)};
    Probe first = probe({});
    Check unchanged = first.reached ? check({}) : Check();
    if (!first.awaited.empty() && unchanged.passes()) {
      fixes.best.push_back({.summary = "Wait for " + first.awaited, .result = unchanged.standing.result});
      return fixes;
    }
    extend({}, std::move(first.reached ? unchanged.standing.proposals : first.proposals));
    while (!open_.empty() && unbeatable() < wanted && fixes.tried < fixes.budget) {
      FixSteps path = std::move(open_.extract(open_.begin()).mapped());
      if (repeatsAFix(path)) continue;
      if (found_.empty() && costOf(path) >= kCostOfLastResort) break;
      ++fixes.tried;
      attempt(std::move(path));
    }
    std::ranges::stable_sort(found_, {}, &Found::cost);
    if (found_.size() > wanted) found_.resize(wanted);
    for (Found& found : found_) fixes.best.push_back(std::move(found.fix));
    return fixes;
  }

 private:
  struct Found {
    outcome::Fix fix;
    double cost = 0;
    std::multiset<Action> actions;
  };

  struct Check {
    bool harmless = false;
    Standing standing;
    std::vector<api::NamespacedName> disrupted;

    bool passes() const { return harmless && standing.missing == 0; }
  };

  // Rivals add to a fix's cost only once it is found, so a path that is still open may beat it.
  std::size_t unbeatable() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(found_, [&](const Found& found) { return found.cost <= open_.begin()->first; }));
  }

  bool repeatsAFix(const FixSteps& path) const {
    const std::multiset<Action> actions = actionsOf(path);
    return std::ranges::any_of(found_,
                               [&](const Found& found) { return std::ranges::includes(actions, found.actions); });
  }

  Probe probe(const FixSteps& path) {
    const Transaction transaction(cluster_);
    return preview(cluster_, combined(cluster_, path)) ? goal_.probe(cluster_, path) : Probe();
  }

  Check check(const FixSteps& path) {
    const Transaction transaction(cluster_);
    const Watch watch(cluster_);
    const Watch::Position start = watch.position();
    if (!carryOut(cluster_, combined(cluster_, path), *world_.scheduler)) return {};
    actors::Settings settings = world_;
    settings.remakesAllVictims = true;
    settings.only = goal_.start(cluster_);
    for (const Delta& change : watch.since(start)) {
      if (change.pod && change.after && api::as<api::Pod>(change.after)->pending())
        settings.only->push_back(change.pod);
    }
    const std::size_t nodesBefore = cluster_.nodeCount();
    world::settle(cluster_, settings);
    const std::size_t added = cluster_.nodeCount() - nodesBefore;

    Check result{.harmless = true};
    for (const Delta& change : watch.since(start)) judge(change, path, result);
    std::ranges::sort(result.disrupted, api::ByKey());
    if (result.harmless) result.standing = goal_.standing(cluster_, path);
    if (added > 0 && !path.empty())
      result.standing.result += concat(", once the autoscaler has added ", counted(added, "node"));
    return result;
  }

  void judge(const Delta& change, const FixSteps& path, Check& out) const {
    const auto* refusal = change.before ? nullptr : api::as<apiserver::Refusal>(change.after);
    if ((!change.before && change.is<controllers::Loss>()) ||
        (refusal != nullptr && !goal_.owns(cluster_, *refusal->pod)))
      out.harmless = false;
    if (!change.pod) return;
    const auto* before = api::as<api::Pod>(change.before);
    const auto* after = api::as<api::Pod>(change.after);
    const bool isOwn = goal_.owns(cluster_, before != nullptr ? *before : *after);
    // A job that Kueue lets start had no pods before, so it is no worse off.
    if (!isOwn && after != nullptr && after->pending() &&
        !after->metadata.annotations->contains(kueue::kWorkloadAnnotation) && (before == nullptr || !before->pending()))
      out.harmless = false;
    const bool ran =
        before != nullptr && before->stored && before->hasNode() && !before->ended() && !before->terminating();
    if (!ran || (after != nullptr && after->stored)) return;
    out.disrupted.push_back(before->key());
    const bool isMeant = std::ranges::count(path, Action::DeleteObject, &Proposal::action) > 0;
    if (!isOwn && !isMeant && !api::whyItMustStay(*before).empty()) out.harmless = false;
  }

  void extend(const FixSteps& path, Proposals proposals) {
    if (distinctSteps(path).size() == kMostStepsInAFix) return;
    std::set<std::string> taken;
    for (const Proposal* step : path) taken.insert(step->summary);
    for (Proposal& proposal : proposals) {
      std::set<std::string> summaries = taken;
      summaries.insert(proposal.summary);
      if (!goesWith(proposal, path) || !seen_.insert(std::move(summaries)).second) continue;
      FixSteps longer = path;
      longer.push_back(&proposals_.emplace_back(std::move(proposal)));
      const double leastCost = costOf(longer) + longer.back()->obstaclesLeft;
      open_.emplace(leastCost, std::move(longer));
    }
  }

  // Takes steps like those of the path for as long as each lets more pods run.
  void repeat(FixSteps& path, Check& last) {
    for (std::size_t round = 0; round < kMostRepeats && last.harmless && last.standing.missing > 0; ++round) {
      const auto next = std::ranges::find_if(last.standing.proposals, [&](const Proposal& one) {
        return repeats(one.action) && one.obstaclesLeft == 0 && !one.isLastResort() &&
               std::ranges::count(path, one.action, &Proposal::action) > 0;
      });
      if (next == last.standing.proposals.end()) return;
      path.push_back(&proposals_.emplace_back(*next));
      Check further = check(path);
      if (!further.harmless ||
          (further.standing.missing >= last.standing.missing && next->action != Action::RaiseLimit))
        return path.pop_back();
      last = std::move(further);
    }
  }

  // A limit shows first, and may hide the slip that made it too low.
  void dropNeedlessRaises(FixSteps& path, Check& last) {
    FixSteps others = path;
    if (std::erase_if(others, [](const Proposal* step) { return step->action == Action::RaiseLimit; }) == 0) return;
    if (Check lean = others.empty() ? Check() : check(others); lean.passes()) {
      path = std::move(others);
      last = std::move(lean);
      return;
    }
    for (std::size_t at = path.size(); at-- > 0;) {
      const auto overwritesIt = [&](const Proposal* later) { return overwrites(*later, *path[at]); };
      if (std::ranges::any_of(std::span(path).subspan(at + 1), overwritesIt))
        path.erase(path.begin() + static_cast<std::ptrdiff_t>(at));
    }
  }

  // While a node's fault costs a StatefulSet a member, restarting the others may cost it its quorum.
  bool rollsSurvivors(const FixSteps& path, const Check& done) const {
    const auto repairs = [](const Found& found) { return found.actions.contains(Action::RepairNode); };
    const auto editsSet = [&](const Proposal* step) {
      const auto* edit = step->first<EditTemplate>();
      return edit != nullptr && ownerOf(cluster_, *edit->pod).is(api::StatefulSet::kKind);
    };
    return !done.disrupted.empty() && std::ranges::any_of(found_, repairs) && std::ranges::any_of(path, editsSet);
  }

  void attempt(FixSteps path) {
    Probe quick = probe(path);
    if (!quick.reached) return extend(path, std::move(quick.proposals));
    Check full = check(path);
    const std::size_t length = path.size();
    repeat(path, full);
    if (!full.passes()) return extend(path, std::move(full.standing.proposals));
    if (rollsSurvivors(path, full)) return;
    const FixSteps whole = path;
    dropNeedlessRaises(path, full);
    if (path.size() < whole.size() && repeatsAFix(path)) return;
    if (whole.size() > length || path.size() < whole.size()) quick = probe(path);

    outcome::Fix fix = wordFix(cluster_, path);
    fix.node = quick.node;
    fix.result = full.standing.result;
    fix.disrupts = std::move(full.disrupted);
    for (const Proposal* step : path)
      fix.disrupts.insert(fix.disrupts.end(), step->stopsInTime.begin(), step->stopsInTime.end());
    sortUnique(fix.disrupts, api::ByKey());
    const Transaction transaction(cluster_);
    preview(cluster_, combined(cluster_, path));
    if (!quick.victims.empty())
      fix.cautions.insert(fix.cautions.begin(), concat("It evicts ", victimNames(cluster_, quick.victims), '.'));
    fix.contestedBy = goal_.rivals(cluster_, quick);
    const double cost = costOf(path) + (fix.contestedBy.empty() ? 0 : kCostOfRivals);
    found_.push_back({std::move(fix), cost, actionsOf(path)});
  }

  const actors::Settings& world_;
  Cluster& cluster_;
  Goal& goal_;
  std::deque<Proposal> proposals_;        // paths point into it
  std::multimap<double, FixSteps> open_;  // by the least that a fix which starts so can cost
  std::set<std::set<std::string>> seen_;
  std::vector<Found> found_;
};

}  // namespace

Fixes searchFixes(const actors::Settings& world, Cluster& cluster, Goal& goal, std::size_t wanted) {
  return FixSearch(world, cluster, goal).run(wanted);
}

}  // namespace ksched::analysis
