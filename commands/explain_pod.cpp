#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/causes/node_checks.h"
#include "analysis/names/gang_names.h"
#include "analysis/names/pod_names.h"
#include "analysis/pods/explanation.h"
#include "analysis/pods/pod_account.h"
#include "analysis/pods/records.h"
#include "analysis/pods/triage.h"
#include "analysis/pods/wakeups.h"
#include "analysis/workloads/claim_explanation.h"
#include "analysis/workloads/workload_explanation.h"
#include "api/object.h"
#include "api/storage.h"
#include "base/input_error.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/pod_order.h"
#include "commands/cli/command.h"
#include "commands/cli/invocation.h"
#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/refused_pods.h"
#include "commands/steps/session.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "page/page.h"
#include "render/explanation.h"
#include "render/fixes.h"
#include "render/subjects.h"
#include "render/triage.h"
#include "render/wakeups.h"
#include "render/write_explanation.h"
#include "scheduler/config/configured.h"
#include "world/what_if.h"

namespace ksched::commands {
namespace {

using Entries = std::vector<outcome::PodOutcome>;

constexpr Flag kOneNode{
    .name = "node", .value = Value::Node, .valueName = "NAME", .help = "Show every check on this node"};
constexpr Flag kShowNodes{.name = "show-nodes", .help = "Add a table of every node and the plugins that reject it"};
constexpr Flag kSettled{.name = "settled",
                        .help = "First place the pods that schedule would place, and explain the rest"};

// What the arguments name.
struct Named {
  std::vector<PodId> pods;  // in the order of their keys
  std::vector<api::ObjectPtr> objects;
};

Named namedBy(const Session& session) {
  const Cluster& cluster = session.cluster();
  const std::vector<std::string> names = analysis::joinedWithKind(session.invocation().arguments);
  Named named{names.empty() ? cluster.pendingPods() : std::vector<PodId>()};
  for (const std::string& name : names) {
    const api::ObjectPtr object = analysis::objectNamed(cluster, name, session.chosenNamespace());
    if (object) addOnce(named.objects, object);
    std::ranges::copy(object ? analysis::podsOfObject(cluster, *object)
                             : analysis::podsNamed(cluster, name, session.chosenNamespace()),
                      std::back_inserter(named.pods));
  }
  const std::size_t unselected =
      std::erase_if(named.pods, [&](PodId pod) { return !session.selects(cluster.pod(pod)); });
  if (named.pods.empty() && unselected > 0 && !names.empty())
    throw InputError(concat("-l selects no pod of ", listed(names)));
  sortUnique(named.pods, ByPodKey{cluster});
  return named;
}

std::size_t fixesWanted(const Invocation& invocation) {
  const OutputForm form = outputForm(invocation);
  return isData(form) || !invocation.arguments.empty() ? analysis::ExplainOptions().fixes
         : form == OutputForm::Wide                    ? 1
                                                       : 0;
}

// Those that are named; with no name, the workloads that lack pods.
std::shared_ptr<render::Subjects> subjectsOf(Session& session, const Named& named) {
  const std::size_t fixes = fixesWanted(session.invocation());
  Cluster& cluster = session.cluster();
  auto subjects = std::make_shared<render::Subjects>();
  if (session.invocation().arguments.empty()) {
    const auto selects = [&](const api::Object& workload) { return session.selects(workload); };
    Warnings warnings;
    for (auto& workload : analysis::workloadsThatLackPods(session.scheduler(), cluster, selects, fixes, warnings))
      subjects->add(std::move(workload));
    session.warn(warnings);
  }
  for (const api::ObjectPtr& object : named.objects) {
    if (const auto* claim = api::as<api::PersistentVolumeClaim>(object)) {
      subjects->add(*claim, analysis::explainClaim(cluster, *claim));
    } else {
      subjects->add(analysis::explainWorkload(session.scheduler(), cluster, object, fixes));
    }
  }
  return subjects;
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
  return world::chosenNodes(session.cluster(), {{session.invocation().value(kOneNode)}}, "--node").front();
}

// What the text says of a pod beyond its Explanation.
struct Asides {
  std::vector<std::string> paragraphs;
  bool isPending = false;
  Symbol node;                                // of --node
  std::vector<analysis::FilterCheck> checks;  // on it
  std::optional<analysis::Wakeups> wakeups;
  std::optional<analysis::RejectionMatrix> matrix;
};

Asides asidesOf(Session& session, PodId pod, NodeId node, const outcome::PodOutcome& outcome, std::size_t alike) {
  const scheduler::Scheduler& scheduler = session.scheduler();
  Cluster& cluster = session.cluster();
  Asides asides{.isPending = cluster.pod(pod).pending()};
  if (alike > 0) asides.paragraphs.push_back(concat("The same goes for ", counted(alike, "more pod"), '.'));
  if (std::string gang = analysis::pointToGang(scheduler, cluster, pod); !gang.empty())
    asides.paragraphs.push_back(std::move(gang));
  if (node && asides.isPending) {
    asides.node = cluster.nodeName(node);
    asides.checks = analysis::checkNode(scheduler, cluster, pod, node);
  }
  if (!outcome.partial) asides.wakeups = analysis::wakeupsOf(scheduler, cluster, pod, outcome);
  if (asides.isPending && session.invocation().has(kShowNodes))
    asides.matrix = analysis::checkAllNodes(scheduler, cluster, pod);
  return asides;
}

void printPod(Page& page, const outcome::Basis& basis, const analysis::Explanation& explanation, const Asides& asides,
              bool wide) {
  render::printVerdict(page, explanation);
  for (const std::string& paragraph : asides.paragraphs) page.paragraph(paragraph);
  page.gap();
  if (explanation.fixes) render::printBestFix(page, *explanation.fixes);
  asides.node.empty() ? render::printReasons(page, explanation, wide)
                      : render::printNodeChecks(page, asides.node, asides.checks);
  if (asides.wakeups) render::printWakeups(page, *asides.wakeups);
  if (explanation.fixes) render::printOtherFixes(page, *explanation.fixes);
  if (!asides.isPending) return;
  if (wide) render::printRawRejections(page, explanation.outcome);
  if (asides.matrix) render::printMatrix(page, *asides.matrix);
  render::printBasis(page, basis, explanation);
}

// What is known before any pod's cycle is run.
struct Preamble {
  Entries refused;
  std::shared_ptr<render::Subjects> subjects;
};

// Finishes an Outcome with these entries and the preamble. As text, the refused pods come before `printOthers`.
Exit printAll(Session& session, Entries entries, const Preamble& preamble, const PrintText& printOthers) {
  entries.insert(entries.end(), preamble.refused.begin(), preamble.refused.end());
  outcome::Outcome& outcome = session.finish({.pods = std::move(entries), .sections = {preamble.subjects}});
  return printOutcome(session, outcome, [&](Page& /*unwrapped*/, bool wide) {
    Page page = session.invocation().out.prosePage();
    if (!session.invocation().arguments.empty()) preamble.subjects->print(page, wide);
    printRefused(page, session, outcome, *preamble.subjects);
    if (printOthers) printOthers(page, wide);
  });
}

// `others` are the rest of the pods that were asked for, all with the same cause.
Exit explainOne(Session& session, PodId pod, Entries others, const Preamble& preamble) {
  const NodeId node = chosenNode(session);
  const OutputForm form = outputForm(session.invocation());
  const bool inFull = isData(form) || form == OutputForm::Wide;
  analysis::Explanation explanation = analysis::explainPod(
      session.scheduler(), session.cluster(), pod, {.detail = inFull ? outcome::Detail::Full : outcome::Detail::Brief});
  session.markGaps(explanation.outcome);
  session.warn(explanation.warnings);
  analysis::compareWithRecord(session.cluster(), explanation);
  explanation.outcome.explanation = render::dataOf(explanation);

  const Asides asides = isData(form) ? Asides() : asidesOf(session, pod, node, explanation.outcome, others.size());
  others.insert(others.begin(), explanation.outcome);
  return printAll(session, std::move(others), preamble,
                  [&](Page& page, bool wide) { printPod(page, session.basis(), explanation, asides, wide); });
}

bool asksAboutNodes(const Invocation& invocation) { return invocation.has(kOneNode) || invocation.has(kShowNodes); }

// Whether pods that all have one cause get a full explanation, and not a line in a list.
bool asksInDepth(const Invocation& invocation) { return !invocation.arguments.empty() || asksAboutNodes(invocation); }

Exit explainPending(Session& session, const std::vector<PodId>& pods, const Preamble& preamble) {
  const Invocation& invocation = session.invocation();
  analysis::Triage triage = analysis::triage(session.scheduler(), session.cluster(), pods);
  session.warn(triage.warnings);
  if (triage.groups.size() == 1 && asksInDepth(invocation))
    return explainOne(session, pods[0], {triage.pods.begin() + 1, triage.pods.end()}, preamble);
  if (asksAboutNodes(invocation)) throw InputError("--node and --show-nodes are about one pod: name it");

  const std::size_t fixes =
      isData(outputForm(invocation)) ? fixesWanted(invocation) : std::min<std::size_t>(fixesWanted(invocation), 1);
  for (analysis::Triage::Group& group : triage.groups) {
    outcome::PodOutcome& entry = triage.pods[group.place];
    group.first = analysis::explainPod(session.scheduler(), session.cluster(), session.cluster().podId(entry.key),
                                       {.fixes = fixes});
    session.markGaps(group.first.outcome);
    entry.fixes = group.first.outcome.fixes;
    entry.explanation = render::dataOf(group.first);
  }
  const render::Subjects none;
  return printAll(session, triage.pods, preamble, [&](Page& page, bool /*wide*/) {
    render::printTriage(page, triage, invocation.arguments.empty() ? *preamble.subjects : none, fixes > 0);
  });
}

Exit runExplainPod(const Invocation& invocation) {
  Session& session = Session::open(invocation);
  invocation.has(kSettled) ? session.settle() : session.startAll();
  Named named;
  const auto [pods, refused] = chooseWithRefused(session, [&] { return (named = namedBy(session)).pods; });
  const Preamble preamble{refused, subjectsOf(session, named)};
  std::vector<PodId> pending = pods;
  std::erase_if(pending, [&](PodId pod) { return !session.cluster().pod(pod).pending(); });
  const bool isAnswered = pods.empty() || !refused.empty() ||
                          std::ranges::any_of(preamble.subjects->entries, &render::Subjects::Entry::stuck);
  if (pending.empty() && isAnswered &&
      (!invocation.arguments.empty() || (!refused.empty() && preamble.subjects->entries.empty())))
    return printAll(session, {}, preamble, nullptr);

  warnIfReplicasAreTriedAlone(session, pods);
  if (pods.size() == 1 && asksInDepth(invocation)) return explainOne(session, pods[0], {}, preamble);
  if (pending.empty() && !pods.empty()) {
    session.warn(Warning{"NonePending", concat(counted(pods.size(), "pod"), " match, and none is waiting for a node")});
    return explainOne(session, pods[0], {}, preamble);
  }
  return explainPending(session, pending, preamble);
}

}  // namespace

Command explainPodCommand() {
  return {
      .name = "explain pod",
      .aliases = {"pods", "po"},
      .isDefault = true,
      .summary = "Say why a pod or a workload is not running, and what would fix it",
      .description =
          "Names the root cause and the best fix. Each fix was checked for the whole workload, through admission, the "
          "rollout, the budgets and the scheduler; none is ever applied. -o wide adds the nearest nodes, every reason, "
          "the scheduler's own message and each node's first rejection.\n"
          "With no name, it lists the pending pods by workload and cause, and the workloads that lack pods. -o wide "
          "adds each one's best fix.",
      .argument =
          {.name = "NAME",
           .value = Value::Pod,
           .repeatable = true,
           .help =
               "A pod's name or its start, NAMESPACE/NAME, a workload such as deploy/web or rollout/web, or pvc/NAME"},
      .flags = Flags{kOneNode, kShowNodes, kSettled} + snapshotFlags(),
      .examples = {{"Why is this pod Pending?", "kschedctl explain pod web-0 -n shop -f cluster.yaml"},
                   {"What is stuck in the whole cluster?", "kschedctl explain -f cluster.yaml"},
                   {"Why not on that node?", "kschedctl explain deploy/web --node wk-3 -f cluster.yaml"}},
      .exitsWithOne = "a pod meets --fail-on",
      .run = runExplainPod,
  };
}

}  // namespace ksched::commands
