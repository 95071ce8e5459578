#include "plugins/taints/taint_toleration.h"

#include <algorithm>

#include "framework/hints.h"
#include "framework/plugin.h"
#include "framework/scoring.h"
#include "release/behaviour.h"

namespace ksched::plugins {

TaintFilter::TaintFilter(const Cycle& cycle) : cycle_(cycle), index_(cycle.cluster.index<TaintIndex>()) {
  blocking_.reserve(index_.groups().size());
  for (const TaintIndex::Group& group : index_.groups()) {
    blocking_.push_back(firstBlockingTaint(*group.taints, *cycle.pod.spec.tolerations, cycle.release));
  }
}

std::vector<std::string> TaintFilter::reasons(Verdict verdict) const {
  if (cycle_.release.has(release::Behaviour::TaintHiddenInMessage)) return {"node(s) had untolerated taint(s)"};
  const api::Taint& taint = *blocking_[verdict.detail];
  return {concat("node(s) had untolerated taint {", taint.key, ": ", taint.value, '}')};
}

Prepared TaintToleration::prepareFilter(const Cycle& cycle, Effects& /*effects*/) const {
  return std::make_unique<TaintFilter>(cycle);
}

Scored TaintToleration::score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const {
  if (!cycle.profile.runs(Point::PreScore, *this)) return {.error = missingState("failed to read", "PreScore", *this)};
  const auto& index = cycle.cluster.index<TaintIndex>();
  const auto disliked = [&cycle](const api::Taint& taint) {
    return taint.effect == api::TaintEffect::PreferNoSchedule &&
           !api::tolerates(*cycle.pod.spec.tolerations, taint, cycle.release);
  };
  std::vector<std::int64_t> dislikes;
  dislikes.reserve(index.groups().size());
  for (const TaintIndex::Group& group : index.groups()) {
    dislikes.push_back(std::count_if(group.taints.begin(), group.taints.end(), disliked));
  }
  if (*std::max_element(dislikes.begin(), dislikes.end()) == 0) {
    std::fill(scores.begin(), scores.end(), kMaxNodeScore);
    return {};
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) scores[i] = dislikes[index.groupOf(nodes[i])];
  normalizeToHighest(scores, true);
  return {};
}

namespace {

bool nodeBecameTolerable(const Offer& offer) {
  const auto tolerable = [&](const api::Node* node) {
    return node != nullptr &&
           firstBlockingTaint(*node->spec.taints, *offer.pod.spec.tolerations, offer.release) == nullptr;
  };
  return tolerable(offer.after<api::Node>()) && !tolerable(offer.before<api::Node>());
}

bool gainedTolerations(const Offer& offer) {
  return offer.isAboutSelf() && offer.before<api::Pod>()->spec.tolerations.size() != offer.pod.spec.tolerations.size();
}

}  // namespace

void TaintToleration::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  out.push_back(
      {&api::Node::kKind, newNodesAnd(action::kTaint, release),
       hintWhere(Behaviour::RemainingFiltersHaveHints, release,
                 {"the node's taints are tolerated, and it is new or had one that was not", nodeBecameTolerable})});
  registerOwnUpdate(action::kToleration, {"the pod itself gains a toleration", gainedTolerations}, release, out);
}

}  // namespace ksched::plugins
