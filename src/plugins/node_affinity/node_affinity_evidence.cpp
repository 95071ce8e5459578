#include <algorithm>
#include <set>
#include <span>

#include "api/conventions.h"
#include "api/node.h"
#include "api/well_known.h"
#include "api/workloads.h"
#include "base/lists.h"
#include "base/phrases.h"
#include "base/symbol.h"
#include "base/text.h"
#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/names.h"
#include "evidence/patch.h"
#include "evidence/proposal.h"
#include "evidence/wording.h"
#include "plugins/node_affinity/node_affinity.h"

namespace ksched::plugins {
namespace {

using api::Requirement;
using api::SelectorOperator;

constexpr const char* kRequiredAffinityPath =
    "spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution";

// Of the keys under which some node has a value that the requirement accepts, the one most like its own, if any.
Symbol nearKey(const Cluster& cluster, const Requirement& requirement) {
  std::set<Symbol, ByText> keys;
  for (const NodeId node : cluster.nodeOrder()) {
    for (const auto& [key, value] : cluster.node(node).labels()) {
      if (requirement.accepts(&value)) keys.insert(key);
    }
  }
  std::vector<std::string> names;
  for (const Symbol key : keys) names.push_back(key.str());
  const std::vector<std::string> near = nearSpellings(requirement.key.text(), names);
  return near.empty() ? Symbol() : Symbol(near[0]);
}

// For a requirement that no node meets: the same with the key or a value spelled as some node has it.
std::optional<Requirement> respelled(const Cluster& cluster, Requirement requirement) {
  if (requirement.op != SelectorOperator::In && requirement.op != SelectorOperator::Exists) return std::nullopt;
  const std::vector<std::string> values = labelValues(cluster, cluster.nodeOrder(), requirement.key);
  if (values.empty()) {
    requirement.key = nearKey(cluster, requirement);
    return requirement.key.empty() ? std::nullopt : std::optional(requirement);
  }
  for (Symbol& value : requirement.values) {
    if (const Symbol meant = meantBy(value, values); !meant.empty() && !api::isPlatform(value)) {
      value = meant;
      return requirement;
    }
  }
  return std::nullopt;
}

Proposal droppingNodeAffinity(const Cycle& cycle) {
  return {Action::LoosenSelector,
          "Drop the required node affinity",
          {editing(cycle.cluster, cycle.podId, {Op::remove(kRequiredAffinityPath)})},
          0.9};
}

// Where a requirement stands: in nodeSelector, or in a term of the required node affinity.
struct RequirementPlace {
  std::optional<std::size_t> term;
  std::size_t index = 0;
};

// `value` is the node's, and `amount` is 1 if it has the label.
class UnmetRequirement final : public Cause {
 public:
  UnmetRequirement(const Cycle& cycle, Requirement requirement, RequirementPlace place)
      : Cause(Topic::Selector), cycle_(cycle), requirement_(std::move(requirement)), place_(place) {
    const std::vector<NodeId>& nodes = cycle.cluster.nodeOrder();
    metSomewhere_ = std::any_of(nodes.begin(), nodes.end(),
                                [&](NodeId node) { return requirement_.matches(cycle.cluster.node(node).labels()); });
    if (!metSomewhere_) meant_ = respelled(cycle.cluster, requirement_);
  }

  Obstacle on(const api::Labels& labels) const {
    const Symbol* value = labels.find(requirement_.key);
    return {.shortfall = meant_ && meant_->matches(labels) ? 0.05 : 1,
            .amount = value != nullptr ? 1 : 0,
            .value = value != nullptr ? *value : Symbol()};
  }

  std::string label(Obstacles obstacles) const override {
    if (meant_) return concat(rule(), " (did you mean ", toString(*meant_), "?)");
    const std::vector<ValueCount> values = countValues(obstacles);
    if (values.size() == 1) return onNode(obstacles[0]);
    std::vector<std::string> commonest;
    for (std::size_t i = 0; i < std::min<std::size_t>(values.size(), 2) && values[i].count > 1; ++i) {
      commonest.push_back(
          concat(withCommas(values[i].count), " have ", values[i].value.empty() ? "none" : values[i].value.text()));
    }
    if (commonest.empty()) return rule();
    return concat(rule(), " (", join(commonest, ", "), commonest.size() < values.size() ? ", ...)" : ")");
  }
  std::string onNode(const Obstacle& obstacle) const override {
    return obstacle.amount == 0 ? concat(rule(), ": no such label") : concat(rule(), ": node has ", obstacle.value);
  }
  std::string stops(const Stopped& stopped) const override {
    if (meant_) return concat("no node matches its ", rule(), ". Did you mean ", toString(*meant_), '?');
    if (!metSomewhere_) return "no node matches its " + rule();
    return concat(stopped.nodes("does", "do"), " not match its ", rule());
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat("its ", rule(), " leaves ", onlyNodes(cycle_.cluster, left));
  }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    if (metSomewhere_ || meant_) return;
    const std::vector<std::string> values = labelValues(cycle_.cluster, cycle_.cluster.nodeOrder(), requirement_.key);
    out.sentences.push_back(values.empty() ? concat("No node has a label ", requirement_.key, " at all.")
                                           : concat("The nodes have ", requirement_.key, ": ", someOf(values, 5), '.'));
  }

  void propose(const Obstacle& obstacle, Proposals& out) const override {
    const api::Node& node = cycle_.cluster.node(obstacle.node);
    if (meant_ && meant_->matches(node.labels())) out.push_back(rewriting(*meant_, Action::Respell, 0));
    if (meant_) return;
    const std::size_t first = out.size();
    if (listsValues() && obstacle.amount != 0) {
      Requirement wider = requirement_;
      if (!place_.term) wider.values.clear();
      wider.values.push_back(obstacle.value);
      out.push_back(rewriting(wider, Action::LoosenSelector, 0.7));
    }
    out.push_back(dropping());
    for (Proposal& loosening : std::span(out).subspan(first)) {
      loosening.unwise = api::isPlatformLabel(requirement_.key);
      if (loosening.unwise) loosening.caution = "Only if its images run on that platform.";
    }
    if (!isSystemKey(requirement_.key) && api::ownerOfLabel(requirement_.key).empty() && !wantedValue().empty())
      out.push_back(labelling(node));
  }

  bool shapeNewNode(const Obstacle& /*obstacle*/, AddNodes& out) const override {
    if (meant_ || wantedValue().empty() || requirement_.key == api::kHostnameLabel ||
        api::meaningOfTaint(requirement_.key).role == api::TaintRole::ControlPlane)
      return false;
    out.differences.push_back(Op::set(Path("metadata/labels") / requirement_.key, wantedValue()));
    out.needs.push_back(concat(requirement_.key, '=', wantedValue()));
    return true;
  }

 private:
  bool listsValues() const { return requirement_.op == SelectorOperator::In && !requirement_.values.empty(); }
  // A value that meets the requirement; empty if it names none.
  Symbol wantedValue() const {
    return listsValues() ? requirement_.values[0] : Symbol(requirement_.op == SelectorOperator::Exists ? "true" : "");
  }

  std::string rule() const { return concat(place_.term ? "node affinity " : "selector ", toString(requirement_)); }

  Path path() const {
    if (!place_.term) return Path("spec/nodeSelector") / requirement_.key;
    return Path(kRequiredAffinityPath) / "nodeSelectorTerms" / *place_.term / "matchExpressions" / place_.index;
  }

  Proposal rewriting(const Requirement& wanted, Action action, double size) const {
    Ops ops;
    if (place_.term) {
      ops.push_back(wanted.key == requirement_.key ? Op::set(path() / "values", wanted.values)
                                                   : Op::set(path() / "key", wanted.key));
    } else {
      ops.push_back(Op::set(Path("spec/nodeSelector") / wanted.key, wanted.values[0]));
      if (wanted.key != requirement_.key) ops.push_back(Op::remove(path()));
    }
    return {action,
            place_.term ? "Change the node affinity to " + toString(wanted)
                        : concat("Change the selector to ", wanted.key, ": ", wanted.values[0]),
            {editing(cycle_.cluster, cycle_.podId, ops)},
            size};
  }

  bool isAloneInTerm() const {
    if (!place_.term) return false;
    const api::NodeSelectorTerm& term =
        cycle_.pod.spec.affinity->nodeAffinity.required->nodeSelectorTerms[*place_.term];
    return term.matchExpressions.size() == 1 && term.matchFields.empty();
  }

  Proposal dropping() const {
    // A term with no requirement would match nothing, so the last one takes the whole affinity with it.
    if (isAloneInTerm()) return droppingNodeAffinity(cycle_);
    return {Action::LoosenSelector,
            "Drop the " + rule(),
            {editing(cycle_.cluster, cycle_.podId, {Op::remove(path())})},
            0.8};
  }

  // Where other nodes have the label, or this one another value, the label is probably not true of it.
  Proposal labelling(const api::Node& node) const {
    return {.action = Action::LabelNode,
            .summary = concat("Label ", node.metadata.name, " with ", requirement_.key, '=', wantedValue()),
            .changes = {Patch{node, {Op::set(Path("metadata/labels") / requirement_.key, wantedValue())}}},
            .size = 0.5,
            .caution = "Only if the label is true of that node.",
            .unwise = metSomewhere_ || node.labels().contains(requirement_.key)};
  }

  const Cycle& cycle_;
  Requirement requirement_;
  RequirementPlace place_;
  bool metSomewhere_ = false;
  std::optional<Requirement> meant_;
};

// A term with a value that the API server lets through and the scheduler does not, such as 1.5 for Gt.
class UnparsableTerm final : public Cause {
 public:
  UnparsableTerm(const Cycle& cycle, const api::NodeSelectorTerm& term, std::size_t index)
      : Cause(Topic::Selector),
        cycle_(cycle),
        term_(term),
        errors_(api::parseErrors(term, concat("nodeSelectorTerms[", index, ']'))) {}

  bool applies() const { return !errors_.empty(); }

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("node affinity ", toString(term_), " is not valid");
  }
  std::string stops(const Stopped& stopped) const override {
    return concat("its ", label(stopped.obstacles), ", so it matches no node");
  }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    out.sentences.push_back(concat("The scheduler cannot parse ", errors_[0], '.'));
  }
  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    out.push_back(droppingNodeAffinity(cycle_));
  }

 private:
  const Cycle& cycle_;
  const api::NodeSelectorTerm& term_;
  std::vector<std::string> errors_;
};

// The pod's affinity names nodes, as the DaemonSet controller writes it.
class PinnedElsewhere final : public Cause {
 public:
  explicit PinnedElsewhere(const Cycle& cycle) : Cause(Topic::Pin), cycle_(cycle) {
    for (const api::NodeSelectorTerm& term : cycle.pod.spec.affinity->nodeAffinity.required->nodeSelectorTerms) {
      for (const Requirement& field : term.matchFields) {
        if (field.op != SelectorOperator::In) continue;
        for (const Symbol name : field.values) {
          if (!contains(names_, name.text())) names_.push_back(name.str());
          anyExists_ = anyExists_ || cycle.cluster.nodeId(name);
        }
      }
    }
  }

  std::string label(Obstacles /*obstacles*/) const override { return "the pod is only for " + someOf(names_); }
  std::string stops(const Stopped& /*stopped*/) const override {
    return concat(narrows({}), anyExists_ ? ", but its terms contradict each other" : ", which is not in the cluster");
  }
  std::string narrows(std::span<const NodeId> /*left*/) const override {
    return concat(ofDaemonSet() ? "it is the DaemonSet's pod for " : "it is pinned to ", someOf(names_));
  }
  void propose(const Obstacle& /*obstacle*/, Proposals& out) const override {
    if (!ofDaemonSet()) out.push_back(droppingNodeAffinity(cycle_));
  }

 private:
  bool ofDaemonSet() const { return cycle_.pod.metadata.controllerKind() == api::DaemonSet::kKind.name; }

  const Cycle& cycle_;
  std::vector<std::string> names_;
  bool anyExists_ = false;
};

class OutsideProfile final : public Cause {
 public:
  OutsideProfile(const Cycle& cycle, const api::NodeSelector& added)
      : Cause(Topic::Selector), cycle_(cycle), added_(added) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return "the profile's addedAffinity " + toString(added_);
  }
  std::string stops(const Stopped& stopped) const override {
    return concat(stopped.nodes("does", "do"), " not match ", label(stopped.obstacles));
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat(label({}), " leaves ", onlyNodes(cycle_.cluster, left));
  }

 private:
  const Cycle& cycle_;
  const api::NodeSelector& added_;
};

const Requirement* refusingField(const api::NodeSelectorTerm& term, Symbol nodeName) {
  const auto field = std::find_if(term.matchFields.begin(), term.matchFields.end(),
                                  [&](const Requirement& candidate) { return !acceptsName(candidate, nodeName); });
  return field != term.matchFields.end() ? &*field : nullptr;
}

// Any one term is enough, so a node's obstacles are those of the term that it comes nearest to.
void reportNearestTerm(const Cycle& cycle, const api::NodeSelector& required, const api::Node& node, Evidence& out) {
  const std::vector<api::NodeSelectorTerm>& terms = required.nodeSelectorTerms;
  const auto indexOf = [&terms](const api::NodeSelectorTerm& term) {
    return static_cast<std::size_t>(&term - terms.data());
  };
  const auto unparsable = [&](const api::NodeSelectorTerm& term) -> const UnparsableTerm& {
    return out.cause<UnparsableTerm>({.item = indexOf(term)}, cycle, term, indexOf(term));
  };
  const auto misses = [&](const api::NodeSelectorTerm& term) -> std::ptrdiff_t {
    if (term.empty() || refusingField(term, node.metadata.name) != nullptr) return PTRDIFF_MAX;
    if (unparsable(term).applies()) return PTRDIFF_MAX - 1;
    return std::count_if(term.matchExpressions.begin(), term.matchExpressions.end(),
                         [&](const Requirement& requirement) { return !requirement.matches(node.labels()); });
  };
  const auto nearest =
      std::min_element(terms.begin(), terms.end(), [&](const auto& a, const auto& b) { return misses(a) < misses(b); });
  if (nearest == terms.end() || nearest->empty()) return out.fact("an empty node affinity term", Topic::Selector);
  if (const Requirement* field = refusingField(*nearest, node.metadata.name)) {
    if (field->op == SelectorOperator::In) return out.add<PinnedElsewhere>({}, {}, cycle);
    return out.fact("its node affinity excludes the node by name", Topic::Selector);
  }
  if (const UnparsableTerm& cause = unparsable(*nearest); cause.applies()) return out.add(cause, {});
  const std::size_t term = indexOf(*nearest);
  for (std::size_t i = 0; i < nearest->matchExpressions.size(); ++i) {
    const Requirement& requirement = nearest->matchExpressions[i];
    if (requirement.matches(node.labels())) continue;
    const auto& cause = out.cause<UnmetRequirement>({requirement.key, (term + 1) << 32 | i}, cycle, requirement,
                                                    RequirementPlace{term, i});
    out.add(cause, cause.on(node.labels()));
  }
}

}  // namespace

void NodeAffinityFilter::explain(NodeId id, const Occupancy& /*occupancy*/, Evidence& out) const {
  if (!allowedByProfile_.contains(id)) out.add<OutsideProfile>({}, {}, cycle_, *added_.required);
  if (allowedByPod_.contains(id)) return;
  const api::Node& node = cycle_.cluster.node(id);
  const std::optional<api::NodeSelector>& required = cycle_.pod.spec.affinity->nodeAffinity.required;
  if (required && !required->matches(node.metadata.name, node.labels()))
    reportNearestTerm(cycle_, *required, node, out);
  for (const auto& [key, value] : cycle_.pod.spec.nodeSelector) {
    const Symbol* has = node.labels().find(key);
    if (has != nullptr && *has == value) continue;
    const auto& cause =
        out.cause<UnmetRequirement>({key}, cycle_, Requirement{key, SelectorOperator::In, {value}}, RequirementPlace{});
    out.add(cause, cause.on(node.labels()));
  }
}

}  // namespace ksched::plugins
