#include "actors/knative/vpod_text.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <unordered_map>

#include "base/phrases.h"
#include "base/text.h"

namespace ksched::knative {
namespace {

using outcome::kVPodCounts;
using outcome::listOfCounts;
using outcome::VPodResult;

constexpr std::size_t kVPodRows = 12;

std::string obstacleText(const PodShare& share) {
  // In the order of knative::Obstacle.
  constexpr std::array<std::string_view, 7> kTexts{"",
                                                   "not in the snapshot",
                                                   "has no node yet",
                                                   "annotated eventing.knative.dev/unschedulable",
                                                   "its node is not in the snapshot",
                                                   "its node is cordoned",
                                                   "its node is unreachable"};
  return std::string(share.inFleet ? kTexts[static_cast<std::size_t>(share.pod.obstacle)] : "not in the StatefulSet");
}

class VPodPrinter {
 public:
  VPodPrinter(Page& page, const knative::Problem& problem, const knative::Explanation& explanation, bool wide)
      : page_(page), problem_(problem), explanation_(explanation), answer_(explanation.answer), wide_(wide) {}

  void print() {
    printVerdict();
    printPods();
    if (explanation_.outcome.result == VPodResult::Error) return;
    printDistributions();
    if (answer_.failedStep) printFailedStep(*answer_.failedStep);
    if (answer_.firstStep) printPenalties(*answer_.firstStep);
    if (explanation_.outcome.result == VPodResult::Requeue) printFix();
    printBasis();
  }

 private:
  void printVerdict() {
    const std::string key = toString(explanation_.outcome.key);
    const std::int64_t placed = knative::total(answer_.placements);
    if (explanation_.outcome.result == VPodResult::Error) {
      page_.paragraph(Text(concat(key, " fails: ", explanation_.outcome.message, '.'), Style::Bad));
    } else if (explanation_.outcome.result == VPodResult::Scheduled) {
      page_.paragraph(Text(concat(key, " is scheduled: ", counted(placed, "vreplica"), " on ",
                                  counted(explanation_.outcome.placements.size(), "pod"), '.'),
                           Style::Good));
    } else {
      page_.paragraph(Text(concat(key, " is requeued: there is no pod for ", withCommas(answer_.left), " of its ",
                                  counted(answer_.target, "vreplica"), '.'),
                           Style::Bad));
      if (answer_.failedStep) page_.paragraph(concat("It keeps the ", withCommas(placed), " in its status."));
    }
    const knative::Fleet& fleet = problem_.fleet;
    page_.paragraph(concat("StatefulSet ", toString(fleet.statefulSet()), " has ", counted(fleet.pods().size(), "pod"),
                           " for ", counted(problem_.capacity, "vreplica"), " each; ", fleet.schedulable().size(),
                           " can take them."));
    if (wide_ && explanation_.outcome.result == VPodResult::Requeue) page_.paragraph(explanation_.outcome.message);
  }

  void printPods() {
    std::vector<const PodShare*> shown;
    shown.reserve(explanation_.pods.size());
    for (const PodShare& share : explanation_.pods) shown.push_back(&share);
    if (!wide_ && shown.size() > kVPodRows) {
      std::stable_partition(shown.begin(), shown.end(), [](const PodShare* share) {
        return share->placed + share->inStatus > 0 || share->pod.obstacle != knative::Obstacle::None;
      });
      shown.resize(kVPodRows);
    }
    Table table{{{"POD"},
                 {"NODE"},
                 {"ZONE"},
                 {"STATUS", Align::Right},
                 {"PLACED", Align::Right},
                 {"OTHER VPODS", Align::Right}}};
    for (const PodShare* share : shown) {
      const auto orDash = [](Symbol name) { return name.empty() ? Text("-") : Text(name); };
      std::vector<Text>& row = table.rows.emplace_back(std::vector<Text>{
          share->pod.name, orDash(share->pod.node), orDash(share->pod.zone), withCommas(share->inStatus),
          Text(withCommas(share->placed), Style::Bold), share->inFleet ? withCommas(share->heldByOthers) : "-"});
      const std::string note = noteOn(*share);
      if (note.empty()) continue;
      table.columns.resize(row.size() + 1);
      row.emplace_back(note, Style::Caution);
    }
    page_.gap();
    page_.table(table);
    printRest(explanation_.pods.size() - shown.size());
  }

  std::string noteOn(const PodShare& share) const {
    if (share.pod.obstacle != knative::Obstacle::None) return obstacleText(share);
    const std::int64_t free = problem_.capacity - share.heldByOthers - share.placed;
    if (free < 0) return concat("over capacity by ", -free);
    return free == 0 ? "full" : "";
  }

  void printRest(std::size_t hidden) {
    if (hidden > 0) page_.line(Text(concat('(', counted(hidden, "more pod"), ": -o wide)"), Style::Dim));
  }

  void printDistributions() {
    if (explanation_.byPod.counts.empty()) return;
    Table table{{{"BY"}, {"SKEW", Align::Right}, {"VREPLICAS"}}};
    for (const auto& [name, spread] :
         {std::pair{"pod", &explanation_.byPod}, {"node", &explanation_.byNode}, {"zone", &explanation_.byZone}}) {
      table.rows.push_back({name, withCommas(spread->skew), listOfCounts(spread->counts, wide_)});
    }
    page_.gap();
    page_.table(table);
    if (explanation_.zonesWithoutPods.empty()) return;
    page_.paragraph(concat("No pod can take vreplicas in zone ", join(explanation_.zonesWithoutPods, ", "),
                           "; that alone holds none back."));
  }

  std::string amountsBehind(const outcome::VPodFailure& failure, const PodShare& share) const {
    using knative::PredicateRule;
    if (answer_.failedStep->action != outcome::VPodAction::Add || failure.reason == outcome::kInvalidArguments)
      return "";
    if (failure.failedPlugin == nameOf(PredicateRule::PodFitsResources)) {
      return concat(": ", share.attempted, " of this vpod, ", share.heldByOthers, " of others");
    }
    if (failure.failedPlugin == nameOf(PredicateRule::EvenPodSpread)) {
      return concat(": it has ", share.attempted, ", MaxSkew is ",
                    problem_.scheduling.find(PredicateRule::EvenPodSpread)->limit);
    }
    return concat(": NumPartitions is ", problem_.scheduling.find(PredicateRule::NoMaxResourceCount)->limit);
  }

  void printFailedStep(const outcome::VPodStep& step) {
    page_.gap();
    page_.paragraph(step.action == outcome::VPodAction::Add
                        ? concat("Placing all anew, the scheduler found no pod for vreplica ",
                                 answer_.target - answer_.left + 1, '.')
                        : "The descheduler found no pod to take a vreplica from.");
    if (step.scoreError) {
      page_.paragraph(concat(counted(step.feasiblePods.size(), "pod"), " passed the predicates, but priority ",
                             step.scoreError->failedPlugin, " failed: ", step.scoreError->reason, '.'));
    }
    std::unordered_map<Symbol, const PodShare*> shares;
    for (const PodShare& share : explanation_.pods) shares[share.pod.name] = &share;
    std::map<std::pair<std::string_view, std::string>, std::vector<std::string>> podsByAnswer;
    for (const auto& [pod, failure] : step.rejections) {
      podsByAnswer[{failure.failedPlugin, concat(failure.reason, amountsBehind(failure, *shares[pod]))}].push_back(
          pod.str());
    }
    Table table{{{"PODS"}, {"PREDICATE"}, {"SAID"}}};
    std::size_t hidden = 0;
    for (const auto& [said, pods] : podsByAnswer) {
      if (wide_ || table.rows.size() < kVPodRows) {
        table.rows.push_back({someOf(pods, wide_ ? pods.size() : 3), said.first, said.second});
      } else {
        hidden += pods.size();
      }
    }
    page_.table(table);
    printRest(hidden);
  }

  void printPenalties(const outcome::VPodStep& step) {
    if (step.scores.empty() || step.scores.front().plugins.empty()) return;
    std::vector<std::pair<std::int64_t, const outcome::VPodScore*>> ranked;
    for (const outcome::VPodScore& score : step.scores) {
      std::uint64_t sum = 0;  // wraps with weights near 2^64
      for (const outcome::VPodPluginScore& plugin : score.plugins) sum += static_cast<std::uint64_t>(plugin.penalty);
      ranked.emplace_back(static_cast<std::int64_t>(sum), &score);
    }
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& a, const auto& b) { return a.second->total > b.second->total; });
    if (!wide_) ranked.resize(std::min(ranked.size(), kVPodCounts));

    Table table{{{"POD"}, {"PENALTY", Align::Right}, {"WEIGHTED, BY PRIORITY"}}};
    for (const auto& [penalty, score] : ranked) {
      std::vector<std::string> parts;
      for (const outcome::VPodPluginScore& plugin : score->plugins)
        parts.push_back(concat(plugin.plugin, ' ', plugin.penalty));
      const bool wrapped = penalty < ranked.front().first;
      table.rows.push_back(
          {score->pod, std::to_string(penalty),
           Text(join(parts, ", ")) + Text(wrapped ? " (score wrapped, so it loses)" : "", Style::Caution)});
    }
    page_.gap();
    page_.paragraph(concat("The first vreplica is ",
                           step.action == outcome::VPodAction::Add ? "added to" : "taken from",
                           " the pod with the lowest penalty."));
    page_.table(table);
    printRest(step.scores.size() - ranked.size());
  }

  void printFix() {
    page_.gap();
    if (!explanation_.podsNeeded) {
      page_.paragraph(explanation_.mostPodsTried == 0
                          ? "More pods cannot help: there is no usable node or ordinal for them."
                          : concat("More pods do not help: it is still requeued with ",
                                   withCommas(explanation_.mostPodsTried), " more."));
      return;
    }
    page_.paragraph(Text(concat("It needs ", counted(*explanation_.podsNeeded, "more pod")), Style::Bold) +
                    " (checked by scheduling again):");
    page_.command(explanation_.outcome.fixes.front().commands.front(), 2);
  }

  void printBasis() {
    page_.gap();
    outcome::printAutoscaler(page_, explanation_.wantedReplicas);
    page_.paragraph(
        Text(concat("Computed with algorithm ", nameOf(problem_.algorithm), '.',
                    answer_.tied ? " Some pods tied; the real scheduler picks at random, and --seed picks here." : ""),
             Style::Dim));
  }

  Page& page_;
  const knative::Problem& problem_;
  const knative::Explanation& explanation_;
  const knative::Answer& answer_;
  bool wide_;
};

}  // namespace

void printVPodExplanation(Page& page, const knative::Problem& problem, const knative::Explanation& explanation,
                          bool wide) {
  VPodPrinter(page, problem, explanation, wide).print();
}

}  // namespace ksched::knative
