#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "actors/evacuation/disruptions.h"
#include "actors/evacuation/evacuation.h"
#include "analysis/rehearsal/aftermath.h"
#include "api/node.h"
#include "api/pod.h"
#include "api/volume.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"
#include "cluster/occupancy.h"
#include "commands/cli/command.h"
#include "commands/cli/invocation.h"
#include "commands/commands.h"
#include "commands/steps/flags.h"
#include "commands/steps/output.h"
#include "commands/steps/session.h"
#include "evidence/wording.h"
#include "outcome/outcome.h"
#include "page/page.h"
#include "render/outcome_text.h"
#include "render/subjects.h"
#include "world/what_if.h"

namespace ksched::commands {
namespace {

constexpr std::size_t kMostPodRows = 12;

// What keeps `kubectl drain` from starting at all, each as a sentence.
std::vector<std::string> flagsNeeded(const Cluster& cluster, NodeId node) {
  std::vector<std::string> withData;
  for (const Occupancy::Resident resident : cluster.occupancy(node).pods) {
    const api::Pod& pod = cluster.pod(resident.id);
    if (!api::isTiedToNode(pod) && std::ranges::any_of(*pod.spec.volumes, &api::Volume::emptyDir))
      withData.push_back(toString(pod.key()));
  }
  std::ranges::sort(withData);
  if (withData.empty()) return {};
  return {concat("kubectl drain needs --delete-emptydir-data, and the local data of ", someOf(withData), " is lost.")};
}

render::Subjects::Entry verdictOn(const api::Node& node, const analysis::Aftermath& aftermath,
                                  const outcome::Outcome& run) {
  render::Subjects::Entry entry{Symbol(node.kind().name), node.metadata, node.origin, aftermath.stranded() > 0};
  std::vector<std::string> bare;
  std::vector<std::string> held;
  if (const auto* disruptions = run.section<evacuation::Disruptions>()) {
    for (const auto& pod : disruptions->entries)
      (pod.fate == evacuation::Fate::Blocked ? held : bare).push_back(toString(pod.pod->key()));
  }
  const std::size_t homeless = aftermath.stranded() - bare.size() - held.size();
  std::vector<std::string> causes;
  if (!held.empty()) causes.push_back(concat("a budget keeps ", someOf(held), " there"));
  if (!bare.empty()) causes.push_back(concat(someOf(bare), " would be lost, so kubectl drain stops without --force"));
  if (homeless > 0) causes.push_back(concat(counted(homeless, "pod"), " would fit nowhere else"));
  entry.headline = !held.empty() || !bare.empty() ? "cannot be drained"
                   : homeless > 0                 ? "can be drained, at a cost"
                                                  : "can be drained";
  entry.cause = !causes.empty() ? join(causes, "; ")
                : aftermath.pods.empty()
                    ? "it has no pod to move"
                    : concat("its ", counted(aftermath.pods.size(), "pod"), " would run elsewhere");
  if (std::string down = conditionSentence(node, "Ready"); !down.empty())
    entry.background.sentences.push_back(std::move(down));
  return entry;
}

void printDisplaced(Page& page, analysis::Aftermath aftermath, bool wide) {
  std::ranges::stable_partition(aftermath.pods,
                                [](const analysis::Aftermath::Displaced& pod) { return pod.node.empty(); });
  Table table{{{"POD"}, {"GOES TO"}}};
  for (const analysis::Aftermath::Displaced& pod : aftermath.pods) {
    if (!wide && table.rows.size() == kMostPodRows) {
      table.rows.push_back({concat(withCommas(aftermath.pods.size() - kMostPodRows), " more"), "see -o wide"});
      break;
    }
    table.rows.push_back(
        {toString(pod.pod), pod.node.empty() ? Text("nowhere: ", Style::Bad) + pod.why : Text(pod.node)});
  }
  page.table(table);
}

Exit runExplainNode(const Invocation& invocation) {
  Session& session = Session::open(invocation);
  Cluster& cluster = session.cluster();
  if (session.scenario().movesPods()) session.settle();
  const NodeId node = world::chosenNodes(cluster, {{invocation.arguments.front()}}, "explain node").front();
  const api::Node before = cluster.node(node);
  const std::vector<std::string> flags = flagsNeeded(cluster, node);

  evacuation::drain(cluster, {node});
  outcome::Outcome run;
  const analysis::Aftermath aftermath = analysis::settleAfter(session.settings(), cluster, {}, run);
  const auto subjects = std::make_shared<render::Subjects>();
  subjects->entries.push_back(verdictOn(before, aftermath, run));
  std::ranges::copy(flags, std::back_inserter(subjects->entries[0].background.sentences));
  run.sections.push_back(subjects);
  return printOutcome(session, session.finish(std::move(run)), [&](Page& /*unwrapped*/, bool wide) {
    Page page = invocation.out.prosePage();
    subjects->print(page, wide);
    printDisplaced(page, aftermath, wide);
    page.gap();
    render::printComputedAs(page, session.basis());
  });
}

}  // namespace

Command explainNodeCommand() {
  return {
      .name = "explain node",
      .aliases = {"nodes", "no"},
      .summary = "Say whether a drain of the node would finish, what blocks it, and where each pod would go",
      .description =
          "Cordons the node and evicts its pods as their budgets allow, while their controllers make them again.",
      .argument = {.name = "NAME", .value = Value::Node, .required = true, .help = "A node's name"},
      .flags = snapshotFlags(),
      .examples = {{"Can this node be drained?", "kschedctl explain node/wk-3 -f cluster.yaml"}},
      .exitsWithOne = "a pod meets --fail-on",
      .run = runExplainNode,
  };
}

}  // namespace ksched::commands
