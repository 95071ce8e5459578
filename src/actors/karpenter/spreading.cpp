#include "actors/karpenter/spreading.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "actors/karpenter/machines.h"
#include "api/affinity.h"
#include "api/node.h"
#include "api/well_known.h"
#include "base/hash.h"
#include "base/lists.h"
#include "base/maps.h"
#include "base/text.h"
#include "cluster/occupancy.h"
#include "cluster/pod_tallies.h"
#include "evidence/wording.h"
#include "release/release.h"

namespace ksched::karpenter {

struct Spreading::Rule {
  // A Repulsion is a required anti-affinity as the pods that it selects meet it: it counts its owners.
  enum class Type : std::uint8_t { Spread, Affinity, AntiAffinity, Repulsion };

  struct Identity {
    Type type = Type::Spread;
    Symbol key;
    api::PodTerm pods;
    std::int64_t maxSkew = 0;
    // The nodes that a spread counts. Unset where its policy is Ignore.
    std::optional<std::vector<Requirements>> nodes;
    std::optional<std::vector<api::Toleration>> tolerations;
    bool operator==(const Identity&) const = default;
  } is;
  std::optional<std::int32_t> minDomains;
  std::map<Symbol, std::int64_t, ByText> counts;

  bool countsNode(const std::vector<api::Taint>& taints, const Requirements& node,
                  const release::Release& release) const {
    return (!is.nodes || std::ranges::any_of(*is.nodes, [&](const Requirements& term) { return suits(node, term); })) &&
           (!is.tolerations || std::ranges::all_of(taints, [&](const api::Taint& taint) {
             return api::tolerates(*is.tolerations, taint, release);
           }));
  }

  // The domains that the node may be in, with their counts. A host is a domain before any pod is in it.
  std::vector<std::pair<Symbol, std::int64_t>> domainsOf(const Allowed& node) const {
    if (is.key == api::kHostnameLabel && node.values.size() == 1)
      return {{node.values[0], entryOrEmpty(counts, node.values[0])}};
    std::vector<std::pair<Symbol, std::int64_t>> domains;
    std::ranges::copy_if(counts, std::back_inserter(domains), [&](const auto& entry) { return node.has(entry.first); });
    return domains;
  }

  std::int64_t leastCount(const Allowed& pod) const {
    if (is.key == api::kHostnameLabel) return 0;
    std::int64_t least = INT32_MAX;
    std::int32_t domains = 0;
    for (const auto& [domain, count] : counts) {
      if (!pod.has(domain)) continue;
      ++domains;
      least = std::min(least, count);
    }
    return domains < minDomains.value_or(0) ? 0 : least;
  }

  std::vector<Symbol> allowedDomains(const Allowed& pod, const Allowed& node, bool selectsItself) const {
    const auto domains = domainsOf(node);
    if (is.type == Type::Spread) {
      const auto emptiest = std::ranges::min_element(domains, {}, [](const auto& entry) { return entry.second; });
      if (emptiest == domains.end() || emptiest->second + (selectsItself ? 1 : 0) - leastCount(pod) > is.maxSkew)
        return {};
      return {emptiest->first};
    }
    std::vector<Symbol> allowed;
    for (const auto& [domain, count] : domains) {
      if (pod.has(domain) && (count > 0) == (is.type == Type::Affinity)) allowed.push_back(domain);
    }
    const auto hasMatch = [&](const auto& entry) { return entry.second > 0 && pod.has(entry.first); };
    if (!allowed.empty() || is.type != Type::Affinity || !selectsItself || std::ranges::any_of(counts, hasMatch))
      return allowed;
    const auto first = std::ranges::find_if(domains, [&](const auto& entry) { return pod.has(entry.first); });
    return first != domains.end() ? std::vector{first->first} : allowed;
  }
};

Spreading::Spreading(const Cluster& cluster, const Inventory& inventory, const std::vector<PodId>& queued)
    : cluster_(cluster), inventory_(inventory), queued_(queued.begin(), queued.end()) {
  for (const NodeId node : cluster.nodeOrder()) {
    for (const Occupancy::Resident resident : cluster.occupancy(node).pods) {
      if (queued_.contains(resident.id)) continue;
      for (Rule* rule : repulsionsOf(cluster.pod(resident.id))) {
        if (const Symbol* domain = cluster.node(node).labels().find(rule->is.key)) ++rule->counts[*domain];
      }
    }
  }
  for (const PodId pod : queued) repulsionsOf(cluster.pod(pod));
}

Spreading::~Spreading() = default;

bool Spreading::selects(const Rule& rule, const api::Pod& pod) const {
  return rule.is.pods.selects(pod.metadata.ns, pod.labels(), cluster_.namespaceLabels(pod.metadata.ns));
}

Spreading::Rule& Spreading::ruleLike(Rule wanted, const api::Pod& owner) {
  const std::uint64_t hash = mix(api::hashOf(wanted.is.pods), wanted.is.key.hash());
  for (auto [entry, end] = rulesByHash_.equal_range(hash); entry != end; ++entry) {
    if (entry->second->is == wanted.is) return *entry->second;
  }
  findDomains(wanted, owner);
  if (wanted.is.type != Rule::Type::Repulsion) countPods(wanted);
  rulesByAnchor_.add(rulesByAnchor_.narrowest({&wanted.is.pods, 1}), static_cast<std::uint32_t>(rules_.size()));
  return *rulesByHash_.emplace(hash, rules_.emplace_back(std::make_unique<Rule>(std::move(wanted))).get())->second;
}

Spreading::Rules Spreading::selecting(const api::Pod& pod) const {
  Rules rules;
  for (const std::uint32_t number : rulesByAnchor_.find(anchorsOf(pod.metadata.ns, pod.labels()))) {
    if (selects(*rules_[number], pod)) rules.push_back(rules_[number].get());
  }
  return rules;
}

Spreading::Rules Spreading::repulsionsOf(const api::Pod& pod) {
  Rules rules;
  for (const api::PodAffinityTerm& term : pod.spec.affinity->podAntiAffinity.required)
    rules.push_back(
        &ruleLike({{Rule::Type::Repulsion, term.topologyKey, api::termOfBoundPod(term, pod.metadata.ns)}}, pod));
  return rules;
}

void Spreading::findDomains(Rule& rule, const api::Pod& owner) const {
  if (rule.is.key == api::kHostnameLabel) return;
  const bool heedsTaints = rule.is.type != Rule::Type::Spread || rule.is.tolerations;
  for (const Pool& pool : inventory_.pools) {
    if (!pool.ready || (heedsTaints && !untolerated(pool.object->node.taints, owner, cluster_.release()).empty()))
      continue;
    const Allowed own = pool.requirements.get(rule.is.key);
    if (!own.complement) {
      for (const Symbol value : own.values) rule.counts.try_emplace(value);
    }
    for (const Machine* machine : pool.catalogue) {
      for (const Symbol value : intersection(own, machine->labels.get(rule.is.key)).values)
        rule.counts.try_emplace(value);
    }
  }
}

void Spreading::countPods(Rule& rule) const {
  std::vector<std::int32_t> onNode(cluster_.nodeSlots());
  for (const PodId pod : cluster_.index<PodTallies>().podsMatching({{rule.is.pods}, /*skipTerminating=*/true})) {
    if (!queued_.contains(pod)) ++onNode[cluster_.nodeOf(pod).index()];
  }
  for (const NodeId id : cluster_.nodeOrder()) {
    const api::Node& node = cluster_.node(id);
    const Symbol* label = node.labels().find(rule.is.key);
    if (label == nullptr && rule.is.key != api::kHostnameLabel) continue;
    Requirements labels;
    if (rule.is.nodes) require(labels, node.labels());
    if (!rule.countsNode(*node.spec.taints, labels, cluster_.release())) continue;
    rule.counts[label != nullptr ? *label : node.metadata.name] += onNode[id.index()];
  }
}

Spreading::Rules Spreading::rulesFor(const api::Pod& pod) {
  Rules rules;
  for (const api::TopologySpreadConstraint& spread : pod.spec.topologySpreadConstraints) {
    Rule rule{{Rule::Type::Spread,
               spread.topologyKey,
               {{pod.metadata.ns}, std::nullopt, spread.labelSelector},
               spread.maxSkew},
              spread.minDomains};
    for (const Symbol key : spread.matchLabelKeys) {
      if (rule.is.pods.selector && pod.labels().contains(key))
        rule.is.pods.selector->matchLabels[key] = pod.labels().get(key);
    }
    if (spread.nodeAffinityPolicy != api::InclusionPolicy::Ignore) rule.is.nodes = alternativesOf(pod.spec);
    if (spread.nodeTaintsPolicy == api::InclusionPolicy::Honor) rule.is.tolerations = *pod.spec.tolerations;
    rules.push_back(&ruleLike(std::move(rule), pod));
  }
  for (const Rule::Type type : {Rule::Type::Affinity, Rule::Type::AntiAffinity}) {
    const api::PodAffinity& affinity =
        type == Rule::Type::Affinity ? pod.spec.affinity->podAffinity : pod.spec.affinity->podAntiAffinity;
    const auto add = [&](const api::PodAffinityTerm& term) {
      rules.push_back(&ruleLike({{type, term.topologyKey, api::termOfBoundPod(term, pod.metadata.ns)}}, pod));
    };
    std::ranges::for_each(affinity.required, add);
    std::ranges::for_each(affinity.preferred, add, &api::WeightedPodAffinityTerm::podAffinityTerm);
  }
  for (Rule* rule : selecting(pod)) {
    if (rule->is.type == Rule::Type::Repulsion) rules.push_back(rule);
  }
  return rules;
}

const Spreading::Rule* Spreading::narrow(const Rules& rules, const Demand& demand, Requirements& node) const {
  Requirements chosen;
  for (const Rule* rule : rules) {
    const Symbol key = rule->is.key;
    const Allowed domains =
        Allowed::only(rule->allowedDomains(demand.strict.get(key), node.get(key), selects(*rule, demand.pod)));
    if (domains.isEmpty()) return rule;
    require(chosen, key, domains);
  }
  require(node, chosen);
  return nullptr;
}

std::string Spreading::errorOf(const Rule& rule, const Demand& demand, const Requirements& node) {
  constexpr std::array kTypes{"topology spread", "pod affinity", "pod anti-affinity", "pod anti-affinity"};
  std::vector<std::string> counts;
  counts.reserve(rule.counts.size());
  for (const auto& [domain, count] : rule.counts) counts.push_back(concat(domain, ": ", count));
  const Symbol key = rule.is.key;
  return concat("unsatisfiable topology constraint for ", kTypes.at(static_cast<std::size_t>(rule.is.type)),
                ", key=", key, " (counts = ", join(counts, ", "),
                ", podDomains = ", toString(key, demand.strict.get(key)),
                ", nodeDomains = ", toString(key, node.get(key)));
}

std::string Spreading::nameOfRule(const Rule& rule) {
  constexpr std::array kTypes{"its spread", "its pod affinity", "its anti-affinity", "another pod's anti-affinity"};
  return concat(kTypes.at(static_cast<std::size_t>(rule.is.type)), " by ", domainNoun(rule.is.key));
}

Requirements Spreading::neededBy(const Rule& rule) {
  const auto best = std::ranges::min_element(rule.counts, {}, [&](const auto& entry) {
    return rule.is.type == Rule::Type::Affinity ? -entry.second : entry.second;
  });
  return best == rule.counts.end() ? Requirements() : Requirements{{rule.is.key, Allowed::only({best->first})}};
}

void Spreading::record(const api::Pod& pod, const std::vector<api::Taint>& taints, const Requirements& node) {
  Rules counting;
  for (Rule* rule : repulsionsOf(pod)) addOnce(counting, rule);
  for (Rule* rule : selecting(pod)) {
    if (rule->is.type != Rule::Type::Repulsion && rule->countsNode(taints, node, cluster_.release()))
      counting.push_back(rule);
  }
  for (Rule* rule : counting) {
    const Rule::Type type = rule->is.type;
    const Allowed domains = node.get(rule->is.key);
    if (type < Rule::Type::AntiAffinity && (domains.complement || domains.values.size() != 1)) continue;
    for (const Symbol domain : domains.values) ++rule->counts[domain];
  }
}

}  // namespace ksched::karpenter
