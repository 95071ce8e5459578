#include "cluster/pod_tallies.h"

#include <algorithm>

#include "api/namespace.h"
#include "base/hash.h"

namespace ksched {
namespace {

bool sameClass(const api::Pod& a, const api::Pod& b) {
  return a.metadata.ns == b.metadata.ns && a.terminating() == b.terminating() && a.metadata.labels == b.metadata.labels;
}

}  // namespace

bool selects(const Cluster& cluster, const api::PodTerm& term, const api::Pod& pod) {
  const Symbol ns = pod.metadata.ns;
  return term.namespaceSelector ? term.selects(ns, pod.labels(), cluster.namespaceLabels(ns))
                                : term.selects(ns, pod.labels(), {});
}

bool selects(const Cluster& cluster, const PodQuery& query, const api::Pod& pod) {
  return !(query.skipTerminating && pod.terminating()) &&
         std::all_of(query.terms.begin(), query.terms.end(),
                     [&](const api::PodTerm& term) { return selects(cluster, term, pod); });
}

PodTallies::PodTallies(const Cluster& cluster) : cluster_(cluster) {
  for (std::size_t i = 0; i < cluster.podSlots(); ++i) {
    if (cluster.nodeOf(PodId(i))) join(PodId(i));
  }
}

void PodTallies::update(const Delta& change) {
  if (change.is<api::Namespace>()) dropTallies();
  if (!change.pod) return;
  if (change.vacated) leave(change.pod, change.vacated);
  if (cluster_.nodeOf(change.pod)) join(change.pod);
}

std::uint32_t PodTallies::classOf(const std::shared_ptr<const api::Pod>& pod) {
  if (!classes_.empty() && sameClass(*classes_[lastClass_].example, *pod)) return lastClass_;
  const std::uint64_t hash = mix(pod->metadata.ns.hash(), api::hashOf(pod->labels()));
  for (auto [entry, end] = classesByHash_.equal_range(hash); entry != end; ++entry) {
    if (sameClass(*classes_[entry->second].example, *pod)) return entry->second;
  }
  const auto number = static_cast<std::uint32_t>(classes_.size());
  PodClass& added = classes_.emplace_back(PodClass{pod});
  const std::vector<Anchor> anchors = anchorsOf(pod->metadata.ns, pod->labels());
  classesByHash_.emplace(hash, number);
  classesByAnchor_.add(anchors, number);
  for (const std::uint32_t tally : talliesByAnchor_.find(anchors)) {
    if (selects(cluster_, tallies_[tally].query, *pod)) added.tallies.push_back(tally);
  }
  tallyWeight_ += added.tallies.size();
  return number;
}

void PodTallies::join(PodId pod) {
  lastClass_ = classOf(cluster_.podPtr(pod));
  PodClass& podClass = classes_[lastClass_];
  memberships_.resize(cluster_.podSlots());
  memberships_[pod.index()] = {lastClass_, static_cast<std::uint32_t>(podClass.members.size())};
  podClass.members.push_back(pod);
  for (const std::uint32_t tally : podClass.tallies) tallies_[tally].counts->add(cluster_.nodeOf(pod), 1);
}

void PodTallies::leave(PodId pod, NodeId node) {
  const Membership membership = memberships_[pod.index()];
  PodClass& podClass = classes_[membership.podClass];
  const PodId last = podClass.members.back();
  podClass.members[membership.position] = last;
  memberships_[last.index()].position = membership.position;
  podClass.members.pop_back();
  for (const std::uint32_t tally : podClass.tallies) tallies_[tally].counts->add(node, -1);
}

void PodTallies::dropTallies() const {
  if (tallies_.empty()) return;
  for (const PodClass& podClass : classes_) podClass.tallies.clear();
  tallies_.clear();
  talliesByHash_.clear();
  talliesByAnchor_.clear();
  tallyWeight_ = 0;
}

std::shared_ptr<const NodeCounts> PodTallies::count(const PodQuery& query) const {
  std::uint64_t hash = 0;
  for (const api::PodTerm& term : query.terms) hash = mix(hash, api::hashOf(term));
  for (auto [entry, end] = talliesByHash_.equal_range(hash); entry != end; ++entry) {
    if (tallies_[entry->second].query == query) return tallies_[entry->second].counts;
  }
  // Bounds the memory of a cluster whose pods each have a broad selector of their own.
  constexpr std::size_t kHeaviest = 1'000'000;
  if (tallyWeight_ > kHeaviest) dropTallies();

  const auto number = static_cast<std::uint32_t>(tallies_.size());
  auto counts = std::make_shared<NodeCounts>();
  const std::vector<Anchor> anchors = classesByAnchor_.narrowest(query.terms);
  for (const std::uint32_t candidate : classesByAnchor_.find(anchors)) {
    const PodClass& podClass = classes_[candidate];
    if (!selects(cluster_, query, *podClass.example)) continue;
    podClass.tallies.push_back(number);
    ++tallyWeight_;
    for (const PodId member : podClass.members) counts->add(cluster_.nodeOf(member), 1);
  }
  tallyWeight_ += counts->size() + 1;
  tallies_.push_back({query, counts});
  talliesByHash_.emplace(hash, number);
  talliesByAnchor_.add(anchors, number);
  return counts;
}

std::vector<PodId> PodTallies::podsMatching(const PodQuery& query) const {
  std::vector<PodId> pods;
  for (const std::uint32_t candidate : classesByAnchor_.find(classesByAnchor_.narrowest(query.terms))) {
    const PodClass& podClass = classes_[candidate];
    if (selects(cluster_, query, *podClass.example)) {
      pods.insert(pods.end(), podClass.members.begin(), podClass.members.end());
    }
  }
  return pods;
}

}  // namespace ksched
