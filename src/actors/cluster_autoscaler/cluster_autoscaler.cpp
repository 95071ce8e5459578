#include "actors/cluster_autoscaler/cluster_autoscaler.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "actors/cluster_autoscaler/advice.h"
#include "actors/cluster_autoscaler/flags.h"
#include "actors/cluster_autoscaler/groups.h"
#include "actors/cluster_autoscaler/loops.h"
#include "actors/cluster_autoscaler/templates.h"
#include "actors/scale_up/new_nodes.h"
#include "api/conventions.h"
#include "api/event.h"
#include "api/node.h"
#include "api/node_groups.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "outcome/scale_up.h"

namespace ksched::cluster_autoscaler {

namespace {

// Each settle asks, and the answer takes a pass over the Deployments and Events.
struct Traces final : Index {
  explicit Traces(const Cluster& cluster)
      : found(Flags(cluster).areShown() || configText(cluster, api::kAutoscalerStatusMap, "status") != nullptr ||
              std::ranges::any_of(cluster.all<api::Event>(), [](const api::Event* event) {
                return event->reason == "TriggeredScaleUp" || event->reason == "NotTriggerScaleUp";
              })) {}
  void update(const Delta& /*change*/) override {}

  bool found;
};

void bringNodes(const Cluster& cluster, const Flags& flags, const GroupState& state, const Template& made, Edits& out) {
  std::int64_t missing = state.upcoming();
  for (const NodeId id : state.starting) {
    if (missing-- <= 0) break;
    out.emplace_back(edited(cluster.node(id), [&](api::Node& copy) {
      copy.spec.taints = lastingTaints(flags, copy);
      copy.status.conditions = {};
      copy.status.allocatable = made.node.status.allocatable;
    }));
  }
  const Symbol pool = api::poolOf(made.node);
  for (std::int64_t last = 0; missing > 0; --missing) {
    const std::string prefix = concat(pool.empty() ? state.group.name() : pool, '-', api::zoneOf(made.node),
                                      api::zoneOf(made.node).empty() ? "" : "-", "new-");
    std::ranges::move(made.named(scale_up::unusedNodeName(cluster, prefix, last)), std::back_inserter(out));
  }
  out.emplace_back(edited(state.group.stated, [&](api::NodeGroup& copy) {
    copy.targetSize = static_cast<std::int32_t>(state.target);
    copy.scaleUp = api::GroupActivity::NoActivity;
  }));
}

}  // namespace

bool runsIn(const Cluster& cluster) { return cluster.has(api::NodeGroup::kKind) || cluster.index<Traces>().found; }

NodeSet nodesOf(const Cluster& cluster) {
  Warnings unheard;
  NodeSet nodes;
  for (const Group& group : groupsOf(cluster, Flags(cluster), unheard)) {
    for (const NodeId member : group.members) nodes.insert(member);
  }
  return nodes;
}

void pinGroups(const Cluster& cluster, std::vector<api::ObjectPtr>& snapshot) {
  Warnings unheard;
  std::unordered_map<Symbol, Symbol> groupOf;
  for (const Group& group : groupsOf(cluster, Flags(cluster), unheard)) {
    for (const NodeId member : group.members) groupOf[cluster.nodeName(member)] = group.name();
  }
  for (api::ObjectPtr& object : snapshot) {
    const auto* node = api::as<api::Node>(object);
    if (node == nullptr || !groupOf.contains(node->metadata.name)) continue;
    object = edited(*node, [&](api::Node& copy) {
               copy.metadata.annotations.edit()[kGroupAnnotation] = groupOf.at(copy.metadata.name);
             }).object;
  }
}

scale_up::Plan plan(Cluster& cluster, const scale_up::Question& question) {
  scale_up::Plan out;
  const Flags flags(cluster);
  flags.warnOfWhatIsLeftOut(out.warnings);
  const Loops loops(cluster, flags, question.pods, out);
  bool sizesAreKnown = !loops.groups().empty() && flags.areAllKnown() && loops.cameToRest();
  std::vector<std::string> unseen;
  for (const GroupState& state : loops.groups()) {
    sizesAreKnown = sizesAreKnown && state.group.sizesAreKnown;
    if (!state.made && state.room() > 0) unseen.push_back(state.group.name().str());
    for (std::int64_t i = 1; i <= state.added; ++i)
      out.newNodes.push_back({state.group.name(), concat(state.group.name(), '-', i)});
    if (question.wantsNodes && state.made && state.upcoming() > 0)
      bringNodes(cluster, flags, state, *state.made, out.joining);
  }
  for (auto& [pod, answer] : out.pods) {
    const bool hasClaims = !cluster.pod(pod).spec.resourceClaims.empty();
    answer.partial = answer.result != outcome::Growth::Ignored &&
                     (!sizesAreKnown || hasClaims || (!unseen.empty() && answer.result != outcome::Growth::InFlight));
    if (hasClaims)
      addOnce(out.warnings,
              {"NotModelled",
               "Cluster Autoscaler's answers leave out the devices that a new node would offer to ResourceClaims"});
  }
  if (!unseen.empty())
    out.warnings.push_back({"NoGroupTemplate", concat("only the cloud knows the nodes of the empty ",
                                                      unseen.size() == 1 ? "group " : "groups ", someOf(unseen),
                                                      "; describe them in a NodeGroup (man 5 kschedctl-nodegroup)")});
  if (question.advised) out.advice = adviceFor(cluster, flags, question, out.pods.at(question.advised), loops);
  return out;
}

}  // namespace ksched::cluster_autoscaler
