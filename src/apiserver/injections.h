#pragma once

#include <optional>

#include "cluster/cluster.h"

// What admission plugins and webhooks add to pods. No API says which of them run, so the running pods must show it.
namespace ksched::apiserver {

// Not in the API: what the user knows better. One without a name.
struct AdmissionChoices : api::ObjectOf<AdmissionChoices> {
  static constexpr api::Kind kKind{"internal.kschedctl/v1", "AdmissionChoices", "", false};

  std::optional<bool> extendedResourceToleration;
  std::optional<bool> podNodeSelector;
  std::optional<bool> sidecars;
};

// Applies ExtendedResourceToleration and the namespace's node selector, where they run. Returns "", or why the pod is
// refused.
std::string applyInjections(const Cluster& cluster, api::Pod& pod);

// Adds the containers that `model` has and its own template lacked.
void addSidecarsOf(const Cluster& cluster, const api::Pod& model, api::PodSpec& spec);

}  // namespace ksched::apiserver
