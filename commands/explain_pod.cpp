#include <algorithm>

#include "analysis/names/gang_names.h"
#include "analysis/names/pod_names.h"
#include "analysis/pods/wakeups.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "cluster/pod_order.h"
#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/refused_pods.h"
#include "commands/steps/session.h"
#include "render/explanation.h"
#include "render/fixes.h"
#include "render/triage.h"
#include "render/wakeups.h"

namespace ksched::commands {
namespace {

using Entries = std::vector<outcome::PodOutcome>;

constexpr Flag kOneNode{
    .name = "node", .value = Value::Node, .valueName = "NAME", .help = "Show every check on this node"};
constexpr Flag kShowNodes{.name = "show-nodes", .help = "Add a table of every node and the plugins that reject it"};
constexpr Flag kSettled{.name = "settled",
                        .help = "First place the pods that schedule would place, and explain the rest"};

// In the order of their keys.
std::vector<PodId> chosenPods(const Session& session) {
  const Cluster& cluster = session.cluster();
  const std::vector<std::string> names = analysis::joinedWithKind(session.invocation().arguments);
  std::vector<PodId> pods = names.empty() ? cluster.pendingPods() : std::vector<PodId>();
  for (const std::string& name : names) {
    const std::vector<PodId> named = analysis::podsNamed(cluster, name, session.chosenNamespace());
    pods.insert(pods.end(), named.begin(), named.end());
  }
  std::erase_if(pods, [&](PodId pod) { return !session.selects(cluster.pod(pod)); });
  if (pods.empty() && !names.empty()) throw InputError(concat("-l selects no pod of ", listed(names)));
  sortUnique(pods, ByPodKey{cluster});
  return pods;
}

// Alone, each replica may fit where all of them do not.
void warnIfReplicasAreTriedAlone(Session& session, const std::vector<PodId>& pods) {
  const Cluster& cluster = session.cluster();
  const auto isNewReplica = [&](PodId id) {
    const api::Pod& pod = cluster.pod(id);
    return !pod.stored && pod.pending() && pod.metadata.controller() != nullptr;
  };
  if (session.invocation().has(kSettled) || std::none_of(pods.begin(), pods.end(), isNewReplica)) return;
  const std::vector<PodId> pending = cluster.pendingPods();
  if (std::count_if(pending.begin(), pending.end(), isNewReplica) == 1 && session.scenario().unfinished().empty())
    return;
  session.warn(Warning{"TriedAlone", "each new pod is tried alone; --settled first places those that fit together"});
}

NodeId chosenNode(const Session& session) {
  if (!session.invocation().has(kOneNode)) return {};
  const Cluster& cluster = session.cluster();
  const std::string name = session.invocation().value(kOneNode);
  if (const NodeId node = cluster.nodeId(Symbol(name))) return node;
  std::vector<std::string> names;
  for (const NodeId node : cluster.nodeOrder()) names.push_back(cluster.nodeName(node).str());
  throw InputError(
      concat("--node: no node ", goQuoted(name), " in the snapshot", didYouMean(nearSpellings(name, names))));
}

void printPod(Page& page, Session& session, PodId pod, NodeId node, const analysis::Explanation& explanation,
              const std::string& aside, bool wide) {
  const bool pending = session.cluster().pod(pod).pending();
  render::printVerdict(page, explanation);
  if (!aside.empty()) page.paragraph(aside);
  if (const std::string gang = analysis::pointToGang(session.scheduler(), session.cluster(), pod); !gang.empty()) {
    page.paragraph(gang);
  }
  if (node && pending) {
    render::printNodeChecks(page, session.cluster().nodeName(node),
                            analysis::checkNode(session.scheduler(), session.cluster(), pod, node));
  } else {
    render::printReasons(page, explanation);
  }
  if (const auto wakeups = analysis::wakeupsOf(session.scheduler(), session.cluster(), pod, explanation.outcome)) {
    render::printWakeups(page, *wakeups);
  }
  if (explanation.fixes) render::printFixes(page, *explanation.fixes);
  if (!pending) return;
  if (wide) render::printRawRejections(page, explanation.outcome);
  if (session.invocation().has(kShowNodes)) {
    render::printMatrix(page, analysis::checkAllNodes(session.scheduler(), session.cluster(), pod));
  }
  render::printBasis(page, session.basis(), explanation);
}

// Finishes an Outcome with these entries and the refused ones. As text, the refused pods come before `printOthers`.
Exit printWithRefused(Session& session, Entries entries, const Entries& refused, const PrintText& printOthers) {
  entries.insert(entries.end(), refused.begin(), refused.end());
  const outcome::Outcome& outcome = session.finish({.pods = std::move(entries)});
  return printOutcome(session, outcome, [&](Page& /*unwrapped*/, bool wide) {
    Page page = session.invocation().out.prosePage();
    printRefused(page, session, outcome);
    if (printOthers) printOthers(page, wide);
  });
}

// `others` are the rest of the pods that were asked for, all with the same cause.
Exit explainOne(Session& session, PodId pod, Entries others, const Entries& refused) {
  const NodeId node = chosenNode(session);
  const OutputForm form = outputForm(session.invocation());
  const bool inFull = isData(form) || form == OutputForm::Wide;
  analysis::Explanation explanation = analysis::explainPod(
      session.scheduler(), session.cluster(), pod, {.detail = inFull ? outcome::Detail::Full : outcome::Detail::Brief});
  session.markGaps(explanation.outcome);
  session.warn(explanation.warnings);
  analysis::compareWithRecord(session.cluster(), explanation);
  const std::string aside = others.empty() ? "" : concat("The same goes for ", counted(others.size(), "more pod"), '.');
  others.insert(others.begin(), explanation.outcome);
  return printWithRefused(session, std::move(others), refused,
                          [&](Page& page, bool wide) { printPod(page, session, pod, node, explanation, aside, wide); });
}

bool asksAboutNodes(const Invocation& invocation) { return invocation.has(kOneNode) || invocation.has(kShowNodes); }

// Whether pods that all have one cause get a full explanation, and not a line in a list.
bool asksInDepth(const Invocation& invocation) { return !invocation.arguments.empty() || asksAboutNodes(invocation); }

Exit explainPending(Session& session, const std::vector<PodId>& pods, const Entries& refused) {
  const Invocation& invocation = session.invocation();
  const OutputForm form = outputForm(invocation);
  const bool withBestFix = !invocation.arguments.empty() || form == OutputForm::Wide;
  const std::size_t fixes = isData(form) ? analysis::ExplainOptions().fixes : (withBestFix ? 1 : 0);
  analysis::Triage triage = analysis::triage(session.scheduler(), session.cluster(), pods, fixes);
  session.warn(triage.warnings);
  for (analysis::Triage::Group& group : triage.groups) session.markGaps(group.first.outcome);
  if (triage.groups.size() == 1 && asksInDepth(invocation)) {
    return explainOne(session, pods[0], {triage.pods.begin() + 1, triage.pods.end()}, refused);
  }
  if (asksAboutNodes(invocation)) throw InputError("--node and --show-nodes are about one pod: name it");
  return printWithRefused(session, triage.pods, refused,
                          [&](Page& page, bool /*wide*/) { render::printTriage(page, triage, withBestFix); });
}

Exit runExplainPod(const Invocation& invocation) {
  Session& session = Session::open(invocation);
  invocation.has(kSettled) ? session.settle() : session.startAll();
  const auto [pods, refused] = chooseWithRefused(session, [&] { return chosenPods(session); });
  if (pods.empty() && !refused.empty()) return printWithRefused(session, {}, refused, nullptr);
  warnIfReplicasAreTriedAlone(session, pods);
  if (pods.size() == 1 && asksInDepth(invocation)) return explainOne(session, pods[0], {}, refused);

  std::vector<PodId> pending = pods;
  std::erase_if(pending, [&](PodId pod) { return !session.cluster().pod(pod).pending(); });
  if (pending.empty() && !pods.empty()) {
    session.warn(Warning{"NonePending", concat(counted(pods.size(), "pod"), " match, and none is waiting for a node")});
    return explainOne(session, pods[0], {}, refused);
  }
  return explainPending(session, pending, refused);
}

}  // namespace

Command explainPodCommand() {
  return {
      .name = "explain pod",
      .aliases = {"pods", "po"},
      .isDefault = true,
      .summary = "Say why a pod is not scheduled, and what would fix it",
      .description =
          "Runs the pod's scheduling cycle against the snapshot and names the root cause, the nearest nodes and every "
          "reason. Each fix was checked by scheduling again; none is ever applied. -o wide adds the scheduler's own "
          "message and each node's first rejection.\n"
          "With no name, it lists all pending pods by workload and cause, and -o wide adds each one's best fix.",
      .argument = {.name = "NAME",
                   .value = Value::Pod,
                   .repeatable = true,
                   .help = "A pod's name or its start, NAMESPACE/NAME, or a workload such as deploy/web"},
      .flags = Flags{kOneNode, kShowNodes, kSettled} + snapshotFlags(),
      .examples = {{"Why is this pod Pending?", "kschedctl explain pod web-0 -n shop -f cluster.yaml"},
                   {"What is stuck in the whole cluster?", "kschedctl explain -f cluster.yaml"},
                   {"Why not on that node?", "kschedctl explain deploy/web --node wk-3 -f cluster.yaml"}},
      .exitsWithOne = "a pod meets --fail-on",
      .run = runExplainPod,
  };
}

}  // namespace ksched::commands
