#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "api/object.h"
#include "api/pod.h"
#include "cluster/cluster.h"
#include "cluster/owner.h"
#include "doc/tree.h"
#include "evidence/change.h"
#include "evidence/patch.h"

namespace ksched::analysis {

// Where an EditTemplate lands.
struct TemplatePlace {
  enum class Way : std::uint8_t {
    None,      // a pod or a node owns the pod, and no template can be changed
    Pods,      // they have no owner
    Custom,    // in a custom resource, whose fields we do not know
    Rolls,     // the workload replaces its pods by itself
    Recreate,  // it keeps the pods that it has, or waits for them: the pending ones must be deleted
    Job,       // its template is immutable
  };

  TemplatePlace(const Cluster& cluster, const EditTemplate& edit);

  Owner owner;
  Way way = Way::None;
  api::ObjectPtr workload;  // null if the cluster lacks it
  Path root;                // of the template in the workload
  // The pods that get the change, the pending ones and the others.
  std::vector<api::NamespacedName> pending;
  std::vector<api::NamespacedName> running;
};

// The workload as JSON. If the cluster lacks it, only its template, as far as the pod shows that.
doc::Tree documentAt(const Cluster& cluster, const TemplatePlace& place, const api::Pod& pod);

// The Ops of the edit, for that document. Unset if they would not reach the pod's rule: the template lacks it, or no
// pod is made of the template.
std::optional<Ops> opsAt(const Cluster& cluster, const TemplatePlace& place, const EditTemplate& edit);

// Whether the API server takes these changes to a pod that exists.
bool canPatchInPlace(const Ops& ops);

}  // namespace ksched::analysis
