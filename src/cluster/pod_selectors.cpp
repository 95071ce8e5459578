#include "cluster/pod_selectors.h"

namespace ksched {
namespace {

std::optional<api::LabelSelector> podSelectorOf(const api::Service& service) {
  if (service.spec.selector.empty()) return std::nullopt;
  return api::LabelSelector{service.spec.selector};
}

std::optional<api::LabelSelector> podSelectorOf(const api::PodDisruptionBudget& budget) { return budget.spec.selector; }

}  // namespace

void PodSelectors::update(const Delta& change) {
  if (change.is<api::Service>()) services_.reset();
  if (change.is<api::PodDisruptionBudget>()) budgets_.reset();
}

template <class T>
std::vector<const T*> PodSelectors::selecting(std::optional<Filed<T>>& filed, const api::Pod& pod) const {
  if (!filed) {
    filed = Filed<T>{cluster_.all<T>()};
    for (const T* object : filed->objects) {
      api::PodTerm term{.namespaces = {object->metadata.ns}, .selector = podSelectorOf(*object)};
      filed->byAnchor.add(filed->byAnchor.narrowest({&term, 1}), static_cast<std::uint32_t>(filed->terms.size()));
      filed->terms.push_back(std::move(term));
    }
  }
  std::vector<const T*> found;
  if (filed->objects.empty()) return found;
  for (const std::uint32_t number : filed->byAnchor.find(anchorsOf(pod.metadata.ns, pod.labels()))) {
    if (filed->terms[number].selects(pod.metadata.ns, pod.labels(), {})) found.push_back(filed->objects[number]);
  }
  return found;
}

std::vector<const api::Service*> PodSelectors::services(const api::Pod& pod) const { return selecting(services_, pod); }

std::vector<const api::PodDisruptionBudget*> PodSelectors::budgets(const api::Pod& pod) const {
  return selecting(budgets_, pod);
}

}  // namespace ksched
