#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/controllers/blueprint.h"
#include "cluster/cluster.h"
#include "outcome/capacity.h"

namespace ksched::analysis {

// What `capacity` makes copies of.
struct CapacitySubject {
  struct Role {
    Symbol name;
    controllers::Blueprint blueprint;
    std::int64_t replicas = 1;
  };

  std::string name;
  outcome::CopyUnit unit = outcome::CopyUnit::Pod;
  std::vector<Role> roles;
  std::int64_t minimum = 1;  // the pods of a copy that must fit

  std::int64_t size() const;
};

// What NAME, NAMESPACE/NAME or TYPE/NAME means: a pod, a workload, or the members of podgroup/NAME. Throws InputError.
std::vector<api::ObjectPtr> objectsNamed(const Cluster& cluster, std::string_view typed, std::optional<Symbol> ns);

// One for each pod or workload; those of one gang make one subject. With `together`, they all do.
std::vector<CapacitySubject> subjectsOf(Cluster& cluster, const std::vector<api::ObjectPtr>& objects, bool together);

}  // namespace ksched::analysis
