#include "cluster/anchors.h"

#include <algorithm>

#include "base/hash.h"

namespace ksched {
namespace {

constexpr Anchor kAnyPod = 0;

Anchor namespaceAnchor(Symbol ns) { return mix(1, ns.hash()); }
Anchor labelAnchor(Symbol key, Symbol value) { return mix(key.hash(), value.hash()); }

}  // namespace

std::vector<Anchor> anchorsOf(Symbol ns, const api::Labels& labels) {
  std::vector<Anchor> anchors;
  anchors.reserve(labels.size() + 2);
  anchors.push_back(kAnyPod);
  anchors.push_back(namespaceAnchor(ns));
  for (const auto& [key, value] : labels) anchors.push_back(labelAnchor(key, value));
  return anchors;
}

void AnchorMap::add(std::span<const Anchor> anchors, std::uint32_t item) {
  for (const Anchor anchor : anchors) items_[anchor].push_back(item);
}

std::vector<std::uint32_t> AnchorMap::find(std::span<const Anchor> anchors) const {
  std::vector<std::uint32_t> found;
  if (items_.empty()) return found;
  for (const Anchor anchor : anchors) {
    if (const auto entry = items_.find(anchor); entry != items_.end()) {
      found.insert(found.end(), entry->second.begin(), entry->second.end());
    }
  }
  if (!std::is_sorted(found.begin(), found.end())) std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::size_t AnchorMap::count(std::span<const Anchor> anchors) const {
  std::size_t total = 0;
  for (const Anchor anchor : anchors) {
    if (const auto entry = items_.find(anchor); entry != items_.end()) total += entry->second.size();
  }
  return total;
}

std::vector<Anchor> AnchorMap::narrowest(std::span<const api::PodTerm> terms) const {
  std::vector<Anchor> best{kAnyPod};
  std::size_t fewest = SIZE_MAX;
  const auto consider = [&](const auto& values, auto anchorOf) {
    std::vector<Anchor> anchors(values.size());
    std::transform(values.begin(), values.end(), anchors.begin(), anchorOf);
    if (const std::size_t items = count(anchors); items < fewest) {
      fewest = items;
      best = std::move(anchors);
    }
  };
  for (const api::PodTerm& term : terms) {
    if (!term.selector) return {};
    for (const api::Labels::Entry& label : term.selector->matchLabels) {
      consider(std::span(&label.second, 1), [&](Symbol value) { return labelAnchor(label.first, value); });
    }
    for (const api::Requirement& requirement : term.selector->matchExpressions) {
      if (requirement.op != api::SelectorOperator::In) continue;
      consider(requirement.values, [&](Symbol value) { return labelAnchor(requirement.key, value); });
    }
    if (!term.namespaceSelector) consider(term.namespaces, namespaceAnchor);
  }
  return best;
}

}  // namespace ksched
