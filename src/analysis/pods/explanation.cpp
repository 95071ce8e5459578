#include "analysis/pods/explanation.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <tuple>

#include "actors/autoscalers/autoscalers.h"
#include "actors/kueue/advice.h"
#include "actors/scale_up/plan.h"
#include "analysis/causes/needs.h"
#include "analysis/causes/preemption_note.h"
#include "analysis/causes/root_cause.h"
#include "analysis/causes/victims.h"
#include "analysis/fixes/pod_fixes.h"
#include "analysis/gangs/volcano_groups.h"
#include "analysis/gaps/gaps.h"
#include "analysis/pods/records.h"
#include "analysis/verify/verify.h"
#include "api/object.h"
#include "api/pod.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "evidence/change.h"
#include "evidence/wording.h"
#include "outcome/pod_outcome.h"
#include "outcome/scale_up.h"
#include "scheduler/config/configured.h"

namespace ksched::analysis {
namespace {

constexpr std::size_t kRowsForATopic = 3;
constexpr std::size_t kNodesNamedInARow = 3;
constexpr std::size_t kNearestShown = 3;
constexpr std::size_t kScoresShown = 3;
constexpr std::size_t kObstaclesNamed = 4;

Explanation::Reason reasonRow(const Cluster& cluster, const CauseGroup& group) {
  std::string text = group.cause->label(group.obstacles);
  const bool few = group.obstacles.size() <= kNodesNamedInARow && group.obstacles.size() < cluster.nodeCount();
  return {group.obstacles.size(), group.cause->plugin, std::move(text),
          few ? nodeNames(cluster, nodesOf(group.obstacles)) : ""};
}

// A row for each cause; the rarer causes of a topic share one.
std::vector<Explanation::Reason> reasonRows(const Cluster& cluster, const std::vector<CauseGroup>& groups) {
  std::vector<Explanation::Reason> rows;
  for (auto first = groups.begin(); first != groups.end();) {
    const auto last = std::find_if(first, groups.end(),
                                   [&](const CauseGroup& group) { return group.cause->topic != first->cause->topic; });
    const auto causes = static_cast<std::size_t>(last - first);
    const std::size_t shown = causes > kRowsForATopic + 1 ? kRowsForATopic : causes;
    for (std::size_t i = 0; i < shown; ++i) rows.push_back(reasonRow(cluster, *first++));
    if (first == last) continue;
    Explanation::Reason rest{
        0, first->cause->plugin,
        concat(counted(causes - shown, "rarer reason"), " like ", first->cause->label(first->obstacles))};
    NodeSet nodes;
    for (; first != last; ++first) {
      for (const Obstacle& obstacle : first->obstacles) nodes.insert(obstacle.node);
    }
    rest.nodes = nodes.size();
    rows.push_back(std::move(rest));
  }
  return rows;
}

// Among the nodes with the fewest obstacles, different kinds of obstacle are worth more than repeats of one.
std::vector<Explanation::NearNode> nearestNodes(const Cluster& cluster, const Survey& survey) {
  std::vector<const Survey::Node*> chosen;
  for (std::size_t alike = 1; alike <= kNearestShown; ++alike) {
    for (const Survey::Node* node : survey.varied(2 * kNearestShown, alike)) {
      const bool asNear = node->obstacles.size() == survey.nodes()[0].obstacles.size();
      if (asNear && chosen.size() < kNearestShown && !contains(chosen, node)) {
        chosen.push_back(node);
      }
    }
  }
  std::sort(chosen.begin(), chosen.end());
  std::vector<Explanation::NearNode> nearest;
  for (const Survey::Node* node : chosen) {
    if (!nearest.empty() && node->obstacles[0].cause->topic == Topic::Hardware) continue;
    Explanation::NearNode near{cluster.nodeName(node->id), {}};
    for (const Obstacle& obstacle : node->obstacles) near.obstacles.push_back(obstacle.cause->onNode(obstacle));
    const auto readsTheSame = [&](const Explanation::NearNode& other) { return other.obstacles == near.obstacles; };
    if (std::none_of(nearest.begin(), nearest.end(), readsTheSame)) nearest.push_back(std::move(near));
  }
  return nearest;
}

std::vector<ScoredNode> topScores(const Cluster& cluster, const Decision& decision) {
  if (decision.scores.empty()) return {};
  std::vector<std::size_t> order(decision.feasible.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rank = [&](std::size_t i) {
    return std::tuple(decision.feasible[i] != decision.node, -decision.totals[i], decision.feasible[i].index());
  };
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return rank(a) < rank(b); });
  order.resize(std::min(order.size(), kScoresShown));
  std::vector<ScoredNode> top;
  for (const std::size_t i : order) {
    top.push_back({{decision.totals[i]}, cluster.nodeName(decision.feasible[i])});
    for (const PluginScores& scores : decision.scores)
      top.back().plugins.emplace_back(scores.plugin, scores.weighted[i]);
  }
  return top;
}

std::string whyThisNode(const Decision& decision, const std::vector<ScoredNode>& top) {
  const Symbol node = decision.cycle->cluster.nodeName(decision.node);
  if (top.size() < 2) {
    return decision.cycle->pod.status.nominatedNodeName == node ? "that is its nominated node"
                                                                : "no other node can take it";
  }
  const auto tied = std::count(decision.totals.begin(), decision.totals.end(), top[0].total);
  if (tied > 1) {
    return concat(counted(tied, "node"), " tie for the top score, such as ", top[1].node,
                  ", and the real scheduler picks one of them at random");
  }
  std::size_t widest = 0;
  const auto lead = [&](std::size_t i) { return top[0].plugins[i].second - top[1].plugins[i].second; };
  for (std::size_t i = 0; i < top[0].plugins.size(); ++i) widest = lead(i) > lead(widest) ? i : widest;
  return concat("it leads the runner-up, ", top[1].node, ", by ", counted(top[0].total - top[1].total, "point"),
                ", chiefly in ", top[0].plugins[widest].first);
}

void explainNotPending(const api::Pod& pod, Explanation& out) {
  out.outcome.key = pod.key();
  out.outcome.node = pod.spec.nodeName;
  out.outcome.result = pod.hasNode() ? outcome::Result::Scheduled : outcome::Result::Skipped;
  if (pod.ended()) {
    out.headline = concat("has ended (", nameOf(pod.status.phase), ')');
    out.cause = "it needs no node and holds no room";
    return;
  }
  out.headline = concat("is already bound to ", pod.spec.nodeName);
  out.cause = "the scheduler's work is done";
  if (pod.status.phase != api::PodPhase::Pending) return;
  out.cause = "it is Pending because the kubelet has not started it, which is not a scheduling matter";
  out.background.sentences.emplace_back("Look for a failed image pull or mount:");
  out.background.inspect.push_back(kubectlOn(pod, {"describe"}));
}

void explainSkipped(const scheduler::Scheduler& scheduler, const Cluster& cluster, const api::Pod& pod,
                    Explanation& out) {
  out.headline = "is never tried";
  if (pod.terminating()) {
    out.cause = out.brief = "it is being deleted";
    return;
  }
  out.brief = concat("no scheduler named ", pod.schedulerName());
  std::vector<std::string> names;
  for (const Profile& profile : scheduler.profiles) names.push_back(profile.schedulerName.str());
  out.cause = concat("it asks for the scheduler ", pod.schedulerName(), ", but the only ",
                     names.size() == 1 ? "profile is " : "profiles are ", someOf(names));
  if (isAnswered(cluster, pod.schedulerName())) {
    out.headline = "belongs to another scheduler";
    out.cause = out.brief = concat("what ", pod.schedulerName(), " does with it is not known");
  } else if (pod.stored) {
    out.background.sentences.emplace_back(
        "No scheduler has left a condition on it, so none seems to answer to that name.");
  }
  out.background.sentences.emplace_back("If that scheduler does run, pass its configuration with --config.");
}

bool evictsOthers(const outcome::PodOutcome& pod) { return pod.preemption && !pod.preemption->victims.empty(); }

void explainNodes(const Cycle& cycle, const Survey& survey, Explanation& out) {
  const Cluster& cluster = cycle.cluster;
  const std::vector<CauseGroup> funnel = funnelOf(survey, cluster);
  out.cause = rootCause(cluster, survey, funnel, out.background);
  out.brief = briefCause(cluster, funnel);
  out.funnel = reasonRows(cluster, funnel);
  if (std::any_of(survey.nodes().begin(), survey.nodes().end(),
                  [](const Survey::Node& node) { return node.obstacles.size() > 1; })) {
    out.reasons = reasonRows(cluster, groupByCause(survey, cluster.allNodes()));
  }
  out.nearest = nearestNodes(cluster, survey);
  // Where nodes come and go, the nearest pool says more than the nearest node.
  if (const Explanation::NearNode& nearest = out.nearest[0];
      nearest.obstacles.size() > 1 && !autoscalers::runIn(cluster)) {
    out.background.sentences.push_back(concat("Even the nearest node, ", nearest.name, ", has ",
                                              nearest.obstacles.size(),
                                              " obstacles: ", someOf(nearest.obstacles, kObstaclesNamed), '.'));
  }
  if (evictsOthers(out.outcome)) {
    const std::optional<outcome::Preemption>& preemption = out.outcome.preemption;
    out.headline =
        concat("will evict ", victimNames(cluster, preemption->victims), " to run on ", preemption->nominatedNode);
    out.brief = concat("will preempt on ", preemption->nominatedNode);
  } else if (const std::vector<std::string> victims = leavingVictims(cycle);
             !victims.empty() && waitsForVictims(out.outcome.message)) {
    const Symbol node = cycle.pod.status.nominatedNodeName;
    out.headline = concat("has preempted on ", node, ", and waits for ", someOf(victims), " to go");
    out.brief = concat("waits for its victims on ", node);
  } else {
    out.preemption = whyPreemptionCannotHelp(cycle, survey);
  }
}

void explainRejected(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod,
                     scheduler::Attempt& attempt, Explanation& out) {
  const Decision& decision = attempt.decision;
  const Survey survey(scheduler, cluster, pod, attempt, {});
  out.headline =
      out.nodeCount == 1 ? "does not fit on the only node" : concat("fits on none of ", counted(out.nodeCount, "node"));
  if (out.nodeCount == 0 && decision.cycle) {
    out.headline = "cannot be placed";
    out.cause = "the snapshot has no nodes";
  } else if (!survey.refusals().empty()) {
    out.headline = decision.cycle ? "is refused before any node is tried" : "is held out of the queue";
    out.cause = rootCause(survey.refusals(), out.background);
    out.brief = survey.refusals()[0].cause->onNode(survey.refusals()[0]);
  } else if (survey.nodes().size() < out.nodeCount) {
    out.headline =
        decision.node ? concat("fits on ", cluster.nodeName(decision.node), " but is rejected") : "is rejected";
    out.cause = concat("the scheduler says ", goQuoted(out.outcome.message));
  } else {
    explainNodes(*decision.cycle, survey, out);
  }
}

void explainError(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod, scheduler::Attempt& attempt,
                  Explanation& out) {
  out.headline = "ends its scheduling cycle in an error";
  out.cause = out.outcome.message;
  const Survey survey(scheduler, cluster, pod, attempt, {});
  for (const Survey::Node& node : survey.nodes()) {
    const Obstacles first = node.obstacles.first(1);
    if (!first[0].cause->endsCycle()) continue;
    out.cause = rootCause(first, out.background);
    out.brief = first[0].cause->label(first);
    return;
  }
}

void explainAttempt(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, outcome::Detail detail,
                    Explanation& out) {
  const Transaction transaction(cluster);
  scheduler::Attempt attempt = attemptAlone(scheduler, cluster, pod, detail);
  out.outcome = attempt.outcome;
  if (attempt.decision.cycle) out.warnings = attempt.decision.cycle->warnings;
  switch (out.outcome.result) {
    case outcome::Result::Scheduled:
      out.topScores = topScores(cluster, attempt.decision);
      out.headline = concat("fits, on ", out.outcome.node);
      out.cause = whyThisNode(attempt.decision, out.topScores);
      break;
    case outcome::Result::Waiting:
      out.topScores = topScores(cluster, attempt.decision);
      out.headline = concat("fits on ", cluster.nodeName(attempt.decision.node), " but waits there");
      out.cause = concat(attempt.decision.lateStatus.plugin, " holds it until the rest of its gang has room");
      break;
    case outcome::Result::Error:
      explainError(scheduler, cluster, pod, attempt, out);
      break;
    case outcome::Result::Skipped:
      explainSkipped(scheduler, cluster, cluster.pod(pod), out);
      break;
    default:
      explainRejected(scheduler, cluster, pod, attempt, out);
  }
}

void addForecast(Cluster& cluster, PodId pod, Explanation& out) {
  if (out.outcome.result != outcome::Result::Unschedulable || evictsOthers(out.outcome) || !autoscalers::runIn(cluster))
    return;
  scale_up::Plan plan = autoscalers::forecastFor(cluster, pod);
  out.outcome.scaleUp = std::make_shared<outcome::ScaleUp>(std::move(plan.pods.at(pod)));
  out.warnings.insert(out.warnings.end(), plan.warnings.begin(), plan.warnings.end());
  if (plan.advice.verdict.empty()) return;
  out.brief = plan.advice.awaited.empty() ? out.brief + "; no node is coming" : "waits for " + plan.advice.awaited;
  out.background.sentences.insert(out.background.sentences.begin(), std::move(plan.advice.verdict));
}

void explainMember(VolcanoExplanation group, api::NamespacedName pod, Explanation& out) {
  const auto entry = std::ranges::find(group.pods, pod, &outcome::PodOutcome::key);
  out.outcome = entry != group.pods.end() ? std::move(*entry) : outcome::PodOutcome{pod};
  out.warnings = std::move(group.warnings);
  out.stuck = out.outcome.result != outcome::Result::Scheduled;
  out.headline = out.stuck ? "is left waiting by Volcano" : concat("fits, on ", out.outcome.node);
  out.cause = out.stuck ? std::move(group.cause) : "Volcano places it with its group";
  if (out.cause.empty()) out.cause = "it is gated, or being deleted";
  out.brief = out.stuck ? out.cause : out.headline;
  if (!out.stuck) return;
  out.background = std::move(group.background);
  out.fixes = std::move(group.fixes);
  if (out.fixes) out.outcome.fixes = out.fixes->best;
}

bool wantsAFix(const api::Pod& pod, outcome::Result result) {
  return !pod.terminating() && (result == outcome::Result::Unschedulable || result == outcome::Result::Gated ||
                                result == outcome::Result::Skipped || result == outcome::Result::Error);
}

std::string agreementClause(const Verification& verification) {
  const std::string record =
      concat("the pod's recorded ", verification.source == RecordSource::Nomination ? "nomination" : "message");
  if (verification.agreement == Agreement::Agreed) return concat("agrees with ", record);
  if (verification.agreement == Agreement::Stale)
    return concat(record, " differs, and may be stale: ", verification.note);
  return concat("DIFFERS from ", record, " (see kschedctl verify)");
}

}  // namespace

void compareWithRecord(const Cluster& cluster, Explanation& explanation) {
  const std::vector<Verification> found = verify(cluster, {explanation.outcome});
  if (found.empty() || found[0].source == RecordSource::None || found[0].agreement == Agreement::Unchecked) return;
  explanation.agreement = agreementClause(found[0]);
  explanation.contradictsRecord = found[0].agreement != Agreement::Agreed;
}

Explanation explainPod(const scheduler::Scheduler& scheduler, Cluster& cluster, PodId pod, ExplainOptions options) {
  Explanation out{.nodeCount = cluster.nodeCount()};
  if (!cluster.pod(pod).pending()) {
    explainNotPending(cluster.pod(pod), out);
    addRecords(cluster, cluster.pod(pod), out);
    return out;
  }
  out.needs = needsOf(cluster, pod);
  if (waitsForVolcano(scheduler, cluster.pod(pod))) {
    explainMember(explainUnderVolcano(scheduler, cluster, cluster.podPtr(pod), options.fixes), cluster.pod(pod).key(),
                  out);
    return out;
  }
  explainAttempt(scheduler, cluster, pod, options.detail, out);
  if (out.brief.empty()) out.brief = out.headline;
  out.stuck = out.outcome.result != outcome::Result::Scheduled;
  addForecast(cluster, pod, out);
  if (std::optional<kueue::Advice> held = kueue::adviceFor(cluster, cluster.pod(pod))) {
    out.headline = "is held by Kueue";
    out.cause = out.brief = std::move(held->cause);
    out.background = std::move(held->background);
  }
  addRecords(cluster, cluster.pod(pod), out);
  const bool evicts = evictsOthers(out.outcome);
  if (evicts) {
    out.background.sentences.insert(out.background.sentences.begin(), "It needs no fix, unless they should stay.");
    out.preemption = budgetThatSteers(scheduler, cluster, pod, *out.outcome.preemption);
  }
  if (options.fixes > 0 && cluster.nodeCount() > 0 && wantsAFix(cluster.pod(pod), out.outcome.result)) {
    out.fixes = fixesForPod(scheduler, cluster, pod, options.fixes);
    out.outcome.fixes = out.fixes->best;
    if (evicts && out.fixes->best.empty()) out.fixes.reset();
  }
  return out;
}

}  // namespace ksched::analysis
