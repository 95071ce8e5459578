#include "framework/report.h"

#include <algorithm>
#include <vector>

#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/pod_order.h"
#include "framework/node_report.h"
#include "framework/scoring.h"
#include "release/behaviour.h"

namespace ksched {
namespace {

using outcome::Result;

std::vector<Symbol> sortedNames(const Cluster& cluster, std::vector<NodeId> nodes) {
  // Ids mostly follow the names, and compare far more quickly.
  std::ranges::sort(nodes);
  std::vector<Symbol> names(nodes.size());
  std::transform(nodes.begin(), nodes.end(), names.begin(), [&](NodeId node) { return cluster.nodeName(node); });
  if (!std::ranges::is_sorted(names, ByText())) std::ranges::sort(names, ByText());
  return names;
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
