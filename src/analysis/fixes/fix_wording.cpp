#include "analysis/fixes/fix_wording.h"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "analysis/fixes/carry_out.h"
#include "analysis/fixes/kubectl_commands.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/storage.h"
#include "api/workloads.h"
#include "apiserver/api_server.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"
#include "cluster/ids.h"
#include "cluster/owner.h"
#include "cluster/watch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "load/objects.h"

namespace ksched::analysis {
namespace {

std::string nodesPhrase(const AddNodes& nodes) {
  return concat(counted(nodes.count, "node"), " like ", nodes.like,
                nodes.needs.empty() ? "" : concat(", but with ", listed(nodes.needs)));
}

// What is done on several nodes is said once.
std::string repeatedPhrase(const Cluster& cluster, const FixSteps& alike, const Changes& changes) {
  if (alike[0]->first<AddNodes>() != nullptr) {
    std::vector<std::string> groups;
    for (const Change& change : changes) {
      if (const auto* nodes = std::get_if<AddNodes>(&change)) groups.push_back(nodesPhrase(*nodes));
    }
    return "Add " + listed(groups);
  }
  std::vector<NodeId> nodes;
  std::vector<std::string> others;
  for (const Proposal* step : std::span(alike).subspan(1))
    step->node ? nodes.push_back(step->node) : others.push_back(uncapitalized(step->summary));
  if (!nodes.empty()) others.push_back("likewise " + nodeNames(cluster, nodes));
  return concat(alike[0]->summary, others.empty() ? "" : ", and ", someOf(others));
}

// Steps on the template come last, and name their workload once.
std::string summaryOfSteps(const Cluster& cluster, FixSteps steps, const Changes& changes) {
  std::ranges::stable_partition(steps, [](const Proposal* step) { return step->first<EditTemplate>() == nullptr; });
  std::vector<std::string> parts;
  std::vector<Action> said;
  for (const Proposal* step : steps) {
    if (repeats(step->action) && contains(said, step->action)) continue;
    said.push_back(step->action);
    FixSteps alike;
    std::ranges::copy_if(steps, std::back_inserter(alike),
                         [&](const Proposal* other) { return other->action == step->action; });
    const std::string part = repeats(step->action) ? repeatedPhrase(cluster, alike, changes) : step->summary;
    parts.push_back(parts.empty() ? part : uncapitalized(part));
  }
  if (const auto* edit = steps.back()->first<EditTemplate>()) {
    parts.back() += concat(" in ", toString(ownerOf(cluster, *edit->pod)),
                           edit->fellows.empty() ? "" : concat(" and ", edit->fellows.size(), " like it"));
  }
  if (parts.size() > 1) parts.back().insert(0, "and ");
  return join(parts, ", ");
}

// Leaves out our own objects, and those that a controller has made in answer.
std::vector<outcome::ObjectChange> editsOf(Cluster& cluster, const Changes& changes) {
  const Transaction untouched(cluster);
  const Watch watch(cluster);
  const Watch::Position start = watch.position();
  preview(cluster, changes);
  std::vector<outcome::ObjectChange> edits;
  for (auto& [before, after, pod, node, vacated] : watch.since(start)) {
    const api::Object& object = before ? *before : *after;
    const auto* made = before ? nullptr : api::as<api::Pod>(after);
    if (object.kind().resource.empty() || (made != nullptr && made->pending()) ||
        (!before && api::as<api::ReplicaSet>(after) != nullptr))
      continue;
    if (before && after && load::patchBetween(*before, *after).empty()) continue;
    if (!before && after->metadata.uid.empty()) {
      // Without a uid it would be written with a resourceVersion, which an API server refuses on a new object.
      const std::shared_ptr<api::Object> created = after->clone();
      created->metadata.uid = apiserver::uidFor(*created);
      after = created;
    }
    edits.push_back({before, after});
  }
  return edits;
}

}  // namespace

std::string summaryOf(const AddNodes& nodes) { return "Add " + nodesPhrase(nodes); }

outcome::Fix wordFix(Cluster& cluster, const FixSteps& steps) {
  const Changes changes = combined(cluster, steps);
  outcome::Fix fix{.summary = summaryOfSteps(cluster, steps, changes), .edits = editsOf(cluster, changes)};
  for (const Proposal* step : steps) {
    if (!step->caution.empty()) addOnce(fix.cautions, step->caution);
  }
  addCommands(cluster, changes, fix);
  if (std::ranges::any_of(steps, &Proposal::stopsAtFailure) && !fix.commands.empty())
    fix.commands = {join(fix.commands, " && ")};
  return fix;
}

}  // namespace ksched::analysis
