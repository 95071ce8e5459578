#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "actors/controllers/blueprint.h"
#include "release/release.h"

namespace ksched::controllers {

enum class TemplateChange : std::uint8_t {
  None,         // or the workload does not replace its pods for one
  ReadFields,   // in what scheduling reads
  OtherFields,  // only elsewhere, such as in a variable
  Unknown,      // the stored workload is missing; a rollout is the harder test
};

// A manifest of a workload, and what the cluster has of it.
struct Applied {
  api::ObjectPtr workload;
  std::int64_t replicas = 0;
  std::vector<api::NamespacedName> pods;  // those that exist and have not ended, oldest first
  TemplateChange change = TemplateChange::None;
  Blueprint blueprint;
  std::optional<Blueprint> earlier;  // of the stored workload, if the template changes

  // Whether the pods that exist are of an earlier template.
  bool newTemplate() const { return change != TemplateChange::None; }
};

// Whether the stored template has every value of the manifest's, those that we don't keep too.
bool digestsAgree(const api::ControllerSpec& manifest, const api::ControllerSpec& stored);

// `before` is the stored workload that the manifest replaces, or null. `candidates` are the pods of its namespace.
Applied compareToCluster(const api::ObjectPtr& workload, const api::Object* before,
                         const std::vector<const api::Pod*>& candidates, const release::Release& release);

}  // namespace ksched::controllers
