#include "api/well_known.h"
#include "base/json_string.h"
#include "base/phrases.h"
#include "base/text.h"
#include "evidence/actions.h"
#include "evidence/names.h"
#include "evidence/wording.h"
#include "plugins/taints/node_unschedulable.h"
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
    const auto uncordon = [](api::Node& copy) {
      copy.spec.unschedulable = false;
      std::erase_if(copy.spec.taints.edit(),
                    [](const api::Taint& taint) { return taint.key == api::kUnschedulableTaintKey; });
    };
    out.push_back({.action = kUncordon,
                   .summary = concat("Uncordon ", node.metadata.name),
                   .risk = Risk::Slight,
                   .size = 0.4,
                   .edits = {edited(node, uncordon)},
                   .commands = {{"uncordon", node.metadata.name.str()}}});
  }

 private:
  const Cycle& cycle_;
};

void reportCordon(const Cycle& cycle, Evidence& out) { out.add<Cordoned>({}, {.shortfall = 0.3}, cycle); }

// Why a pod should stay off such a node, if the taint is not one that an administrator chose.
std::string_view dangerOf(Symbol key) {
  if (key == "node-role.kubernetes.io/control-plane" || key == "node-role.kubernetes.io/master") {
    return "That puts it on a control-plane node.";
  }
  if (key == "ToBeDeletedByClusterAutoscaler" || key.text().starts_with("karpenter.sh/disrupt")) {
    return "The node is about to be removed.";
  }
  const bool unwell = key.text().starts_with("node.kubernetes.io/") || key.text().ends_with("not-ready") ||
                      key.text().ends_with("/uninitialized");
  return unwell ? "The node is not ready for ordinary pods, so this one may not start there." : "";
}

std::string tolerationText(const api::Toleration& toleration) {
  return concat(toleration.key, toleration.value.empty() ? "" : "=", toleration.value,
                toleration.effect == api::TaintEffect::Unset ? "" : ":", nameOf(toleration.effect));
}

std::string tolerationJson(const api::Toleration& toleration) {
  std::string json = concat(R"({"key":)", jsonQuoted(toleration.key.text()));
  json += toleration.value.empty() ? R"(,"operator":"Exists")" : R"(,"value":)" + jsonQuoted(toleration.value.text());
  if (toleration.effect != api::TaintEffect::Unset) json += concat(R"(,"effect":")", nameOf(toleration.effect), '"');
  return json + '}';
}

bool blocksPod(const Cycle& cycle, const api::Taint& taint) {
  return api::blocks(taint, *cycle.pod.spec.tolerations, cycle.release);
}

// All the taints with one key. `value` is the node's.
class UntoleratedTaint final : public Cause {
 public:
  UntoleratedTaint(const Cycle& cycle, Symbol key)
      : Cause(Topic::Taint), cycle_(cycle), key_(key), danger_(dangerOf(key)) {
    for (const api::Toleration& toleration : cycle.pod.spec.tolerations) {
      // Admission adds tolerations that expire to every pod; nobody meant them for this taint.
      if (toleration.tolerationSeconds && isSystemKey(toleration.key)) continue;
      if (toleration.key == key || !nearSpellings(toleration.key.text(), {key.str()}).empty()) nearMiss_ = &toleration;
    }
  }

  double shortfall() const { return !danger_.empty() ? 1.5 : nearMiss_ != nullptr ? 0.1 : 0.6; }

  std::string label(Obstacles obstacles) const override {
    const std::size_t values = countValues(obstacles).size();
    if (values > 1) return concat("taint ", key_, " (", counted(values, "value"), ')');
    return concat("taint ", key_, obstacles[0].value.empty() ? "" : "=", obstacles[0].value);
  }
  std::string onNode(const Obstacle& obstacle) const override {
    return "taint " + tolerationText(tolerationFor(obstacle));
  }
  std::string stops(const Stopped& stopped) const override {
    const Obstacles all = stopped.obstacles;
    return concat(stopped.nodes("has", "have"), " the ", countValues(all).size() > 1 ? label(all) : onNode(all[0]),
                  ", which it does not tolerate");
  }
  void addBackground(Obstacles obstacles, Background& out) const override {
    if (nearMiss_ == nullptr) return;
    out.sentences.push_back(concat("It tolerates ", tolerationText(*nearMiss_), "; did you mean ",
                                   tolerationText(tolerationFor(obstacles[0])), '?'));
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    const api::Toleration toleration = tolerationFor(obstacle);
    const bool meant = nearMiss_ != nullptr || cycle_.cluster.footprint(cycle_.podId).requests.scalars.contains(key_);
    out.push_back(
        {.action = "tolerate",
         .summary = "Tolerate " + tolerationText(toleration),
         .risk = !danger_.empty() ? Risk::LastResort
                 : meant          ? Risk::Slight
                                  : Risk::Moderate,
         .size = meant ? 0.2 : 0.9,
         .edits = {edited(cycle_.pod, [&](api::Pod& copy) { copy.spec.tolerations.edit().push_back(toleration); })},
         .patch = {{{"/spec/tolerations/-", tolerationJson(toleration)}}},
         .patched = cycle_.podId,
         .caution = std::string(danger_)});
    if (!danger_.empty()) return;

    const api::Node& node = cycle_.cluster.node(obstacle.node);
    const auto untaint = [&](api::Node& copy) {
      std::erase_if(copy.spec.taints.edit(), [&](const api::Taint& taint) { return taint.key == key_; });
    };
    out.push_back({.action = "untaint",
                   .summary = concat("Remove the taint ", key_, " from ", node.metadata.name),
                   .risk = Risk::Serious,
                   .size = 0.7,
                   .edits = {edited(node, untaint)},
                   .commands = {{"taint", "node", node.metadata.name.str(), concat(key_, '-')}},
                   .caution = "That opens the node to every pod."});
  }

 private:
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
  std::string_view danger_;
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
