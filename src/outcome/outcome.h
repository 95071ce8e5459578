#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/warning.h"
#include "outcome/pod_outcome.h"
#include "outcome/podgroup_outcome.h"
#include "outcome/section.h"

namespace ksched::outcome {

struct Basis {
  std::string kubeVersion;
  std::string versionFrom;
  bool checked = false;
  std::uint64_t seed = 0;
  // Of a live cluster: the kubeconfig's context, and what --server or --cluster put in the place of its cluster.
  std::string context;
  std::string cluster;
};

// What `schedule`, `explain` and `replay` print, and `diff` compares. Entries are in the order of their keys.
struct Outcome {
  Basis basis;
  Warnings warnings;
  std::vector<PodOutcome> pods;
  std::vector<PodGroupOutcome> podGroups;
  std::vector<std::shared_ptr<Section>> sections;

  // Null if it has none of that type.
  template <class SectionType>
  const SectionType* section() const {
    for (const std::shared_ptr<Section>& one : sections) {
      if (const auto* typed = dynamic_cast<const SectionType*>(one.get())) return typed;
    }
    return nullptr;
  }
};

}  // namespace ksched::outcome
