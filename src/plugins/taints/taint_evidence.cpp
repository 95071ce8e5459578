#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/conventions.h"
#include "api/node.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/taint.h"
#include "api/well_known.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "cluster/ids.h"
#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "framework/cycle.h"
#include "load/codec.h"
#include "load/core_fields.h"
#include "plugins/taints/node_unschedulable.h"
#include "plugins/taints/repair.h"
#include "plugins/taints/taint_toleration.h"

namespace ksched::plugins {
namespace {

class Cordoned final : public Cause {
 public:
  explicit Cordoned(const Cycle& cycle) : Cause(Topic::Cordon), cycle_(cycle) {}

  std::string label(Obstacles /*obstacles*/) const override { return "cordoned"; }
  std::string stops(const Stopped& stopped) const override { return stopped.nodes("is cordoned", "are cordoned"); }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    const api::Node& node = cycle_.cluster.node(obstacle.node);
    Proposal& uncordon = out.emplace_back(Proposal{Action::Uncordon,
                                                   concat("Uncordon ", node.metadata.name),
                                                   {Patch{node, {Op::remove("spec/unschedulable")}}},
                                                   0.4});
    uncordon.unwise = api::isControlPlane(node);
    if (uncordon.unwise) uncordon.caution = "That opens a control-plane node to every pod.";
  }
  bool shapeNewNode(const Obstacle& /*obstacle*/, AddNodes& /*out*/) const override { return true; }

 private:
  const Cycle& cycle_;
};

void reportCordon(const Cycle& cycle, Evidence& out) { out.add<Cordoned>({}, {.shortfall = 0.3}, cycle); }

std::string tolerationText(const api::Toleration& toleration) {
  return concat(toleration.key, toleration.value.empty() ? "" : "=", toleration.value,
                toleration.effect == api::TaintEffect::Unset ? "" : ":", nameOf(toleration.effect));
}

bool blocksPod(const Cycle& cycle, const api::Taint& taint) {
  return api::blocks(taint, *cycle.pod.spec.tolerations, cycle.release);
}

// Such a toleration is meant for another pool, and is no slip for the taints with this key.
bool opensSomeNode(const Cycle& cycle, const api::Toleration& toleration, Symbol key) {
  const std::vector<api::Toleration> alone{toleration};
  const auto isCovered = [&](const api::Taint& taint) { return api::tolerates(alone, taint, cycle.release); };
  const auto stillBlocks = [&](const api::Taint& taint) { return taint.key == key && blocksPod(cycle, taint); };
  return std::ranges::any_of(cycle.cluster.nodeOrder(), [&](NodeId node) {
    const std::vector<api::Taint>& taints = *cycle.cluster.node(node).spec.taints;
    return std::ranges::any_of(taints, isCovered) && std::ranges::none_of(taints, stillBlocks);
  });
}

// All the taints with one key. `value` is the node's.
class UntoleratedTaint final : public Cause {
 public:
  UntoleratedTaint(const Cycle& cycle, Symbol key)
      : Cause(Topic::Taint), cycle_(cycle), key_(key), meaning_(api::meaningOfTaint(key)) {
    for (const api::Toleration& toleration : cycle.pod.spec.tolerations) {
      // Admission adds tolerations that expire to every pod; nobody meant them for this taint.
      if (toleration.tolerationSeconds && isSystemKey(toleration.key)) continue;
      const bool isNear = toleration.key == key || !nearSpellings(toleration.key.text(), {key.str()}).empty();
      if (isNear && !opensSomeNode(cycle, toleration, key)) nearMiss_ = &toleration;
    }
  }

  double shortfall() const {
    return meaning_.isFault() ? 0.7 : meaning_.role != api::TaintRole::Chosen ? 1.5 : nearMiss_ != nullptr ? 0.1 : 0.6;
  }

  std::string label(Obstacles obstacles) const override {
    if (key_ == api::kUnreachableTaintKey) return "down";
    const std::size_t values = countValues(obstacles).size();
    if (values > 1) return concat("taint ", key_, " (", counted(values, "value"), ')');
    return concat("taint ", key_, obstacles[0].value.empty() ? "" : "=", obstacles[0].value);
  }
  std::string onNode(const Obstacle& obstacle) const override {
    return "taint " + tolerationText(tolerationFor(obstacle));
  }
  std::string stops(const Stopped& stopped) const override {
    const Obstacles all = stopped.obstacles;
    if (key_ == api::kUnreachableTaintKey) return stopped.nodes("is down", "are down");
    return concat(stopped.nodes("has", "have"), " the ", countValues(all).size() > 1 ? label(all) : onNode(all[0]),
                  ", which it does not tolerate");
  }
  void addBackground(Obstacles obstacles, Background& out) const override {
    const api::Node& node = cycle_.cluster.node(obstacles[0].node);
    if (std::string condition = conditionSentence(node, meaning_.condition); !condition.empty()) {
      addOnce(out.sentences, std::move(condition));
    } else if (meaning_.role == api::TaintRole::Starting) {
      out.sentences.emplace_back(meaning_.remedy);
    }
    if (meaning_.role == api::TaintRole::Leaving)
      out.sentences.push_back(concat(node.metadata.name, " is about to be removed."));
    if (nearMiss_ == nullptr || meaning_.passes()) return;
    out.sentences.push_back(concat("It tolerates ", tolerationText(*nearMiss_), "; did you mean ",
                                   tolerationText(tolerationFor(obstacles[0])), '?'));
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    if (meaning_.isFault()) out.push_back(repairing(cycle_.cluster.node(obstacle.node), meaning_.remedy));
    const bool isChosen = meaning_.role == api::TaintRole::Chosen;
    if (!isChosen && meaning_.role != api::TaintRole::ControlPlane) return;
    const api::Toleration toleration = tolerationFor(obstacle);
    Proposal& tolerate = out.emplace_back(
        Proposal{nearMiss_ != nullptr ? Action::Respell : Action::Tolerate,
                 "Tolerate " + tolerationText(toleration),
                 {editing(cycle_.cluster, cycle_.podId, {Op::append("spec/tolerations", load::treeOf(toleration))})},
                 0.2});
    tolerate.unwise = nearMiss_ == nullptr && !asksForTheseNodes(obstacle.node);
    if (tolerate.unwise)
      tolerate.caution =
          isChosen ? "Those nodes are set aside for other workloads." : "That puts it on a control-plane node.";
    if (!isChosen) return;
    const api::Node& node = cycle_.cluster.node(obstacle.node);
    out.push_back({Action::Untaint,
                   concat("Remove the taint ", key_, " from ", node.metadata.name),
                   {Patch{node, {Op::remove(Path("spec/taints") / Path::Named{key_})}}},
                   0.7,
                   "That opens the node to every pod."});
  }

  // A pod that asks for these nodes needs a toleration, and no node of another kind.
  bool shapeNewNode(const Obstacle& obstacle, AddNodes& out) const override {
    if (meaning_.passes()) return true;
    if (meaning_.role == api::TaintRole::OnePodOnly || nearMiss_ != nullptr || asksForTheseNodes(obstacle.node))
      return false;
    out.differences.push_back(Op::remove(Path("spec/taints") / Path::Named{key_}));
    if (meaning_.role == api::TaintRole::Chosen) out.needs.push_back(concat("no taint ", key_));
    return true;
  }

 private:
  bool suits(NodeId id) const {
    const auto& wanted = cycle_.cluster.footprint(cycle_.podId).requests.scalars;
    return allowsNode(cycle_.pod.spec, cycle_.cluster.nodeName(id), cycle_.cluster.node(id).labels()) &&
           std::all_of(wanted.begin(), wanted.end(),
                       [&](const auto& entry) { return cycle_.cluster.allocatable(id).get(entry.first) > 0; });
  }

  // Whether its selectors or devices leave only nodes with this taint, so that it evidently belongs there.
  bool asksForTheseNodes(NodeId node) const {
    if (!onlyTaintedSuit_) {
      const api::PodSpec& spec = cycle_.pod.spec;
      const auto choosesPool = [](const auto& label) { return !api::isPlatformLabel(label.first); };
      const bool asks = std::any_of(spec.nodeSelector.begin(), spec.nodeSelector.end(), choosesPool) ||
                        spec.affinity->nodeAffinity.required || !spec.resourceClaims.empty() ||
                        !cycle_.cluster.footprint(cycle_.podId).requests.scalars.empty();
      onlyTaintedSuit_ =
          asks && std::ranges::none_of(cycle_.cluster.nodeOrder(), [&](NodeId id) {
            return std::ranges::count(*cycle_.cluster.node(id).spec.taints, key_, &api::Taint::key) == 0 && suits(id);
          });
    }
    return suits(node) && (*onlyTaintedSuit_ || cycle_.cluster.footprint(cycle_.podId).requests.scalars.contains(key_));
  }

  // The narrowest one that covers the node's taints with this key.
  api::Toleration tolerationFor(const Obstacle& obstacle) const {
    std::optional<api::Toleration> toleration;
    for (const api::Taint& taint : cycle_.cluster.node(obstacle.node).spec.taints) {
      if (taint.key != key_ || !blocksPod(cycle_, taint)) continue;
      if (!toleration) toleration = {.key = key_, .value = taint.value, .effect = taint.effect};
      if (toleration->effect != taint.effect) toleration->effect = api::TaintEffect::Unset;
      if (toleration->value != taint.value) toleration->value = {};
    }
    toleration->op = toleration->value.empty() ? api::TolerationOperator::Exists : api::TolerationOperator::Equal;
    return *toleration;
  }

  const Cycle& cycle_;
  Symbol key_;
  api::TaintMeaning meaning_;
  mutable std::optional<bool> onlyTaintedSuit_;
  const api::Toleration* nearMiss_ = nullptr;
};

}  // namespace

void CordonFilter::explain(NodeId /*node*/, const Occupancy& /*occupancy*/, Evidence& out) const {
  reportCordon(cycle_, out);
}

void TaintFilter::explain(NodeId id, const Occupancy& /*occupancy*/, Evidence& out) const {
  const api::Node& node = cycle_.cluster.node(id);
  for (const api::Taint& taint : node.spec.taints) {
    if (!blocksPod(cycle_, taint)) continue;
    if (taint.key == api::kUnschedulableTaintKey && node.spec.unschedulable) {
      reportCordon(cycle_, out);
    } else {
      const auto& cause = out.cause<UntoleratedTaint>({taint.key}, cycle_, taint.key);
      out.add(cause, {.shortfall = cause.shortfall(), .value = taint.value});
    }
  }
}

}  // namespace ksched::plugins
