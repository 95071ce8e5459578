#include "framework/report.h"

#include <algorithm>
#include <map>

#include "cluster/pod_order.h"
#include "framework/histogram.h"
#include "framework/scoring.h"
#include "framework/trial.h"
#include "release/behaviour.h"

namespace ksched {
namespace {

using outcome::Result;

std::vector<Symbol> sortedNames(const Cluster& cluster, const std::vector<NodeId>& nodes) {
  std::vector<Symbol> names(nodes.size());
  std::transform(nodes.begin(), nodes.end(), names.begin(), [&](NodeId node) { return cluster.nodeName(node); });
  std::sort(names.begin(), names.end(), ByText());
  return names;
}

template <class Entry, class NameOf>
void sortByNode(std::vector<Entry>& entries, NameOf nameOf) {
  const auto before = [&](const Entry& a, const Entry& b) { return ByText()(a.*nameOf, b.*nameOf); };
  if (!std::is_sorted(entries.begin(), entries.end(), before)) std::sort(entries.begin(), entries.end(), before);
}

std::vector<std::pair<Symbol, Status>> nodeToStatus(const Decision& decision) {
  const Cycle& cycle = *decision.cycle;
  const Cluster& cluster = cycle.cluster;
  const Failure& failure = decision.failure;
  if (decision.node) return {{cluster.nodeName(decision.node), decision.lateStatus}};

  Status otherwise = failure.preFilter;
  if (failure.onlyNodes && cycle.release.has(release::Behaviour::NarrowedOutNodesAreInMessage)) {
    otherwise = narrowedOutStatus(failure);
  }
  std::vector<const Status*> statuses(cluster.nodeSlots(), &otherwise);
  std::map<Rejection::Wording, Status> distinct;
  for (const Rejection& rejection : failure.rejections) {
    const auto [entry, added] = distinct.try_emplace(rejection.wording());
    if (added) entry->second = statusOf(cycle, rejection);
    statuses[rejection.node.index()] = &entry->second;
  }
  std::vector<std::pair<Symbol, Status>> entries;
  cluster.allNodes().forEach([&](NodeId node) {
    if (!statuses[node.index()]->ok()) entries.emplace_back(cluster.nodeName(node), *statuses[node.index()]);
  });
  sortByNode(entries, &std::pair<Symbol, Status>::first);
  return entries;
}

std::vector<std::pair<Symbol, std::vector<Symbol>>> rejectingPlugins(Cycle& cycle) {
  std::vector<std::pair<Symbol, std::vector<Symbol>>> entries;
  cycle.cluster.allNodes().forEach([&](NodeId node) {
    std::vector<Symbol> plugins;
    for (const Rejection& rejection : allRejections(cycle, node)) {
      plugins.push_back(cycle.filters[rejection.filter].plugin->name);
    }
    if (!plugins.empty()) entries.emplace_back(cycle.cluster.nodeName(node), std::move(plugins));
  });
  sortByNode(entries, &std::pair<Symbol, std::vector<Symbol>>::first);
  return entries;
}

std::vector<outcome::NodeScore> nodeScores(const Decision& decision) {
  std::vector<outcome::NodeScore> scores(decision.totals.size());
  for (std::size_t i = 0; i < scores.size(); ++i) {
    scores[i].node = decision.cycle->cluster.nodeName(decision.feasible[i]);
    scores[i].total = decision.totals[i];
    for (const PluginScores& plugin : decision.scores)
      scores[i].plugins.emplace_back(plugin.plugin, plugin.weighted[i]);
  }
  sortByNode(scores, &outcome::NodeScore::node);
  return scores;
}

void reportPlacement(const Decision& decision, outcome::Detail detail, outcome::PodOutcome& out) {
  const Cluster& cluster = decision.cycle->cluster;
  out.node = cluster.nodeName(decision.node);
  if (detail != outcome::Detail::Brief) out.bestNodes = sortedNames(cluster, bestNodes(decision));
  if (detail == outcome::Detail::Full) {
    out.feasibleNodes = sortedNames(cluster, decision.feasible);
    out.scores = nodeScores(decision);
  }
}

void reportFailure(const Decision& decision, outcome::Detail detail, outcome::PodOutcome& out) {
  out.diagnosis.unschedulablePlugins = decision.unschedulablePlugins;
  out.diagnosis.preFilterMsg = decision.failure.preFilter.message();
  out.diagnosis.postFilterMsg = decision.postFilterMsg;
  if (detail == outcome::Detail::Full) out.diagnosis.nodeToStatus = nodeToStatus(decision);
  if (decision.victims.empty()) return;
  out.preemption = {decision.nominate.value_or(Symbol()), sortedKeys(decision.cycle->cluster, decision.victims)};
}

}  // namespace

outcome::PodOutcome report(const Decision& decision, outcome::Detail detail) {
  Cycle& cycle = *decision.cycle;
  outcome::PodOutcome out{.key = cycle.pod.key(), .result = decision.result, .message = decision.message};
  if (decision.result == Result::Unschedulable) {
    reportFailure(decision, detail, out);
  } else if (decision.result != Result::Error) {
    reportPlacement(decision, detail, out);
  }
  if (detail == outcome::Detail::Full && decision.result != Result::Error && decision.failure.preFilter.ok()) {
    out.rejections = rejectingPlugins(cycle);
  }
  out.partial = cycle.profile.partial || !cycle.warnings.empty();
  return out;
}

}  // namespace ksched
