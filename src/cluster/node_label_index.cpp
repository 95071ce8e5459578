#include "cluster/node_label_index.h"

#include "base/hash.h"

namespace ksched {

std::size_t NodeLabelIndex::RequirementHash::operator()(const api::Requirement& requirement) const {
  std::uint64_t hash = requirement.key.hash();
  for (const Symbol value : requirement.values) hash = mix(hash, value.hash());
  return hash;
}

void NodeLabelIndex::update(const Delta& change) {
  if (!change.node) return;
  bool moved = !change.before || !change.after;
  if (!moved && change.before->metadata.labels == change.after->metadata.labels) return;
  for (auto& [key, topology] : topologies_) {
    moved |= topology.place(change.node, change.after ? change.after->labels().find(key) : nullptr);
  }
  if (moved && !matches_.empty()) matches_.clear();
}

const Topology& NodeLabelIndex::topology(Symbol key) const {
  const auto [entry, added] = topologies_.try_emplace(key, key);
  Topology& topology = entry->second;
  if (added) {
    cluster_.allNodes().forEach([&](NodeId node) { topology.place(node, cluster_.node(node).labels().find(key)); });
  }
  return topology;
}

NodeSet NodeLabelIndex::evaluate(const api::Requirement& requirement) const {
  const Topology& domains = topology(requirement.key);
  // Start from the answer for a node without the label, and flip the domains that answer otherwise.
  const bool withoutLabel = requirement.accepts(nullptr);
  NodeSet nodes = withoutLabel ? cluster_.allNodes() : NodeSet();
  const auto test = [&](DomainId domain) {
    const Symbol value = domains.value(domain);
    if (requirement.accepts(&value) == withoutLabel) return;
    for (const NodeId node : domains.nodesIn(domain)) nodes.set(node, !withoutLabel);
  };
  if (requirement.op == api::SelectorOperator::In || requirement.op == api::SelectorOperator::NotIn) {
    for (const Symbol value : requirement.values) {
      if (const DomainId domain = domains.domainWithValue(value)) test(domain);
    }
  } else {
    for (std::size_t domain = 0; domain < domains.domainSlots(); ++domain) test(DomainId(domain));
  }
  return nodes;
}

void NodeLabelIndex::keepMatching(NodeSet& nodes, const api::Requirement& requirement) const {
  constexpr std::size_t kMostCached = 4096;
  if (matches_.size() >= kMostCached) matches_.clear();
  const auto [entry, added] = matches_.try_emplace(requirement);
  if (added) entry->second = evaluate(requirement);
  nodes &= entry->second;
}

void NodeLabelIndex::keepMatching(NodeSet& nodes, const api::Labels& labels) const {
  for (const auto& [key, value] : labels)
    keepMatching(nodes, api::Requirement{key, api::SelectorOperator::In, {value}});
}

NodeSet NodeLabelIndex::nodesMatching(const api::NodeSelectorTerm& term) const {
  if (term.empty() || !api::parseErrors(term, "").empty()) return {};
  NodeSet nodes = cluster_.allNodes();
  for (const api::Requirement& field : term.matchFields) {
    // The field names one node at most. All the others get the answer for a name that no node can have.
    const NodeId named = cluster_.nodeId(field.values[0]);
    const bool keepsNamed = named && nodes.contains(named) && api::acceptsName(field, field.values[0]);
    if (!api::acceptsName(field, Symbol("/"))) nodes = {};
    if (named) nodes.set(named, keepsNamed);
  }
  for (const api::Requirement& requirement : term.matchExpressions) keepMatching(nodes, requirement);
  return nodes;
}

NodeSet NodeLabelIndex::nodesMatching(const api::NodeSelector& selector) const {
  NodeSet nodes;
  for (const api::NodeSelectorTerm& term : selector.nodeSelectorTerms) nodes |= nodesMatching(term);
  return nodes;
}

NodeSet NodeLabelIndex::nodesMatching(const api::LabelSelector& selector) const {
  NodeSet nodes = cluster_.allNodes();
  keepMatching(nodes, selector.matchLabels);
  for (const api::Requirement& requirement : selector.matchExpressions) keepMatching(nodes, requirement);
  return nodes;
}

NodeSet NodeLabelIndex::nodesAllowedBy(const api::PodSpec& spec) const {
  const std::optional<api::NodeSelector>& required = spec.affinity->nodeAffinity.required;
  NodeSet nodes = required ? nodesMatching(*required) : cluster_.allNodes();
  keepMatching(nodes, *spec.nodeSelector);
  return nodes;
}

}  // namespace ksched
