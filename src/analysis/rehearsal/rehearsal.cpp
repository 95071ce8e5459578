#include "analysis/rehearsal/rehearsal.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "actors/controllers/clone_node.h"
#include "actors/controllers/replacement.h"
#include "actors/evacuation/evacuation.h"
#include "api/conventions.h"
#include "api/node.h"
#include "api/object.h"
#include "apiserver/api_server.h"
#include "base/input_error.h"
#include "base/parallel.h"
#include "base/phrases.h"
#include "base/progress.h"
#include "base/symbol.h"
#include "base/text.h"
#include "base/warning.h"
#include "cluster/edit.h"
#include "cluster/watch.h"
#include "outcome/outcome.h"
#include "outcome/pod_outcome.h"
#include "world/settle.h"

namespace ksched::analysis {
namespace {

// A copy of the cluster costs about as much as this many outages.
constexpr std::size_t kFewestDomainsForThreads = 64;

// An earlier what-if has had its say.
void forgetLosses(Cluster& cluster) {
  for (const auto* loss : cluster.all<controllers::Loss>()) cluster.apply(removed(*loss));
  cluster.apply(Remove{&evacuation::Drain::kKind, {}});
}

Aftermath named(const Domain& domain, Aftermath aftermath) {
  aftermath.domain = domain.name;
  aftermath.nodes = domain.nodes.size();
  return aftermath;
}

Aftermath loseOne(const actors::Settings& world, Cluster& cluster, const Domain& domain) {
  const Transaction untouched(cluster);
  const Watch watch(cluster);
  const Watch::Position start = watch.position();
  Warnings unheard;
  apiserver::ApiServer server(cluster, unheard);
  forgetLosses(cluster);
  evacuation::lose(server, domain.nodes);
  std::vector<PodId> displaced;
  for (const Delta& change : watch.since(start)) {
    if (change.pod && !change.before) displaced.push_back(change.pod);
  }
  outcome::Outcome run;
  return named(domain, settleAfter(world, cluster, std::move(displaced), run));
}

void addSpares(Cluster& cluster, std::int64_t count) {
  std::unordered_set<Symbol> pools;
  for (const auto* node : cluster.all<api::Node>()) {
    if (api::isControlPlane(*node) || !pools.insert(api::poolOf(*node)).second) continue;
    for (api::ObjectPtr& made : controllers::cloneNode(cluster, cluster.nodeId(node->metadata.name), count))
      cluster.apply(Put{std::move(made)});
  }
}

}  // namespace

std::vector<Domain> domainsBy(const Cluster& cluster, std::string_view key) {
  std::map<Symbol, std::vector<NodeId>, ByText> nodes;
  std::set<std::string> keys{"node", "zone"};
  for (const auto* node : cluster.all<api::Node>()) {
    const Symbol value = key == "node"                                  ? node->metadata.name
                         : key == "zone" && !api::zoneOf(*node).empty() ? api::zoneOf(*node)
                                                                        : node->labels().get(Symbol(key));
    if (!value.empty()) nodes[value].push_back(cluster.nodeId(node->metadata.name));
    if (!nodes.empty()) continue;
    for (const auto& label : node->labels()) keys.insert(label.first.str());
  }
  keys.erase(std::string(key));
  if (nodes.empty())
    throw InputError(concat("no node has ", key == "zone" ? "a zone" : concat("the label ", goQuoted(key)),
                            didYouMean(nearSpellings(key, {keys.begin(), keys.end()}))));
  std::vector<Domain> domains;
  domains.reserve(nodes.size());
  for (auto& [name, members] : nodes) domains.push_back({name.str(), std::move(members)});
  return domains;
}

std::vector<Aftermath> loseEach(const actors::Settings& world, Cluster& cluster, const std::vector<Domain>& domains) {
  std::vector<Aftermath> all(domains.size());
  Progress progress("Rehearsing", domains.size());
  const auto rehearse = [&](std::size_t item, Cluster& own) {
    all[item] = loseOne(world, own, domains[item]);
    progress.advance();
  };
  if (domains.size() < kFewestDomainsForThreads) {
    for (std::size_t item = 0; item < domains.size(); ++item) rehearse(item, cluster);
  } else {
    std::vector<Cluster> copies(threadCount() - 1, cluster);
    parallelFor(domains.size(), [&](std::size_t item, std::size_t worker) {
      rehearse(item, worker == 0 ? cluster : copies[worker - 1]);
    });
  }
  std::ranges::stable_sort(all, std::greater(), &Aftermath::stranded);
  return all;
}

std::vector<Aftermath> drainEach(const actors::Settings& world, Cluster& cluster, const std::vector<Domain>& domains,
                                 std::int64_t surge) {
  const Transaction untouched(cluster);
  addSpares(cluster, surge);
  std::vector<Aftermath> all;
  Progress progress("Rehearsing", domains.size());
  for (const Domain& domain : domains) {
    std::vector<api::ObjectPtr> asTheyWere;
    for (const NodeId node : domain.nodes)
      asTheyWere.push_back(cluster.get(api::Node::kKind, cluster.node(node).key()));
    forgetLosses(cluster);
    evacuation::drain(cluster, domain.nodes);
    outcome::Outcome run;
    all.push_back(named(domain, settleAfter(world, cluster, {}, run)));
    progress.advance();
    if (all.back().stalls) break;
    // The nodes come back empty, and take the pods that found no other.
    for (const api::ObjectPtr& node : asTheyWere) cluster.apply(Put{node});
    actors::Settings again = world;
    again.only.emplace();
    for (const outcome::PodOutcome& entry : run.pods) again.only->push_back(cluster.podId(entry.key));
    world::settle(cluster, again);
  }
  return all;
}

}  // namespace ksched::analysis
