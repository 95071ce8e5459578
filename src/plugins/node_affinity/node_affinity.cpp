#include "plugins/node_affinity/node_affinity.h"

#include "api/field_error.h"
#include "api/selector.h"
#include "api/well_known.h"
#include "cluster/node_label_index.h"
#include "framework/hints.h"
#include "framework/scoring.h"

namespace ksched::plugins {
namespace {

// Empty if the scheduler can parse them all.
std::string preferredTermErrors(const std::vector<api::PreferredSchedulingTerm>& terms) {
  std::vector<std::string> errors;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (terms[i].weight == 0) continue;
    for (std::string& error : api::parseErrors(terms[i].preference, concat('[', i, ']'))) {
      errors.push_back(std::move(error));
    }
  }
  return errors.empty() ? "" : api::aggregate(errors);
}

// The only nodes that the pod may run on, if every term of its required affinity names some, as a DaemonSet's does.
std::optional<std::vector<Symbol>> namedNodes(const api::Pod& pod) {
  const std::optional<api::NodeSelector>& required = pod.spec.affinity->nodeAffinity.required;
  if (!required || required->nodeSelectorTerms.empty()) return std::nullopt;
  std::vector<Symbol> names;
  for (const api::NodeSelectorTerm& term : required->nodeSelectorTerms) {
    const std::optional<std::vector<Symbol>> ofTerm = api::listedValues(term.matchFields, api::kNodeNameField);
    if (!ofTerm) return std::nullopt;
    names.insert(names.end(), ofTerm->begin(), ofTerm->end());
  }
  return names;
}

}  // namespace

NodeAffinityFilter::NodeAffinityFilter(const Cycle& cycle, const api::NodeAffinity& added)
    : cycle_(cycle), added_(added) {
  const auto& labels = cycle_.cluster.index<NodeLabelIndex>();
  allowedByProfile_ = added_.required ? labels.nodesMatching(*added_.required) : cycle_.cluster.allNodes();
  allowedByPod_ = labels.nodesAllowedBy(cycle_.pod.spec);
}

std::vector<std::string> NodeAffinityFilter::reasons(Verdict verdict) const {
  return {verdict.detail == kByProfile ? "node(s) didn't match scheduler-enforced node affinity"
                                       : "node(s) didn't match Pod's node affinity/selector"};
}

Prepared NodeAffinity::prepareFilter(const Cycle& cycle, Effects& effects) const {
  Prepared prepared = filterWithoutPreFilter(cycle, effects);
  prepared.onlyNodes = namedNodes(cycle.pod);
  if (prepared.onlyNodes && prepared.onlyNodes->empty()) {
    return Status(Code::UnschedulableAndUnresolvable, "pod affinity terms conflict");
  }
  return prepared;
}

Prepared NodeAffinity::filterWithoutPreFilter(const Cycle& cycle, Effects& /*effects*/) const {
  const api::PodSpec& spec = cycle.pod.spec;
  if (!added_.required && !spec.affinity->nodeAffinity.required && spec.nodeSelector.empty()) return {};
  return std::make_unique<NodeAffinityFilter>(cycle, added_);
}

Scored NodeAffinity::score(const Cycle& cycle, std::span<const NodeId> nodes, std::span<std::int64_t> scores) const {
  const std::vector<api::PreferredSchedulingTerm>& own = cycle.pod.spec.affinity->nodeAffinity.preferred;
  if (own.empty() && added_.preferred.empty()) return Scored::skip();
  if (std::string errors = preferredTermErrors(own); !errors.empty()) {
    return {.error = std::move(errors), .failedStep = Scored::Step::PreScore};
  }
  for (const auto* terms : {&added_.preferred, &own}) {
    for (const api::PreferredSchedulingTerm& term : *terms) {
      const NodeSet matching = cycle.cluster.index<NodeLabelIndex>().nodesMatching(term.preference);
      for (std::size_t i = 0; i < nodes.size(); ++i) scores[i] += matching.contains(nodes[i]) ? term.weight : 0;
    }
  }
  normalizeToHighest(scores, false);
  return {};
}

void NodeAffinity::registerEvents(const release::Release& release, std::vector<Registration>& out) const {
  using release::Behaviour;
  const bool seesOldNode = release.has(Behaviour::CordonAndNodeAffinityHintsSeeOldNode);
  const auto nowMatches = [this, seesOldNode](const Offer& offer) {
    const auto& node = offer.object<api::Node>();
    const Symbol name = node.metadata.name;
    if (added_.required && !added_.required->matches(name, node.labels())) return false;
    if (!api::allowsNode(offer.pod.spec, name, node.labels())) return false;
    const auto* before = offer.before<api::Node>();
    return !seesOldNode || before == nullptr || !api::allowsNode(offer.pod.spec, name, before->labels());
  };
  const Hint hint{
      seesOldNode ? "the node matches the pod, and is new or did not match before" : "the node matches the pod",
      nowMatches};
  out.push_back({&api::Node::kKind, newNodesAnd(action::kLabel, release),
                 hintWhere(Behaviour::CordonAndNodeAffinityHaveHints, release, hint)});
}

}  // namespace ksched::plugins
