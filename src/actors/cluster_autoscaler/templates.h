#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "actors/cluster_autoscaler/flags.h"
#include "actors/cluster_autoscaler/groups.h"
#include "api/node.h"
#include "api/pod.h"
#include "api/taint.h"
#include "base/symbol.h"
#include "base/warning.h"
#include "cluster/cluster.h"
#include "cluster/edit.h"
#include "release/release.h"

// What the autoscaler takes a group's next node to look like.
namespace ksched::cluster_autoscaler {

enum class Health : std::uint8_t { Ready, Starting, Unready };
Health healthOf(const Cluster& cluster, const Flags& flags, const api::Node& node);

struct Template {
  api::Node node;
  std::vector<api::Pod> pods;
  bool isFromCloud = false;  // and not from a member

  // The Edits that add such a node, with its pods.
  Edits named(Symbol name) const;
};

// Unset for a group with neither a member nor a stated template.
std::optional<Template> templateOf(const Cluster& cluster, const Flags& flags, const Group& group, Warnings& warnings);

// Without the taints that tell the state of one machine.
std::vector<api::Taint> lastingTaints(const Flags& flags, const api::Node& node);

// For --balance-similar-node-groups.
bool areAlike(const Flags& flags, const Template& a, const Template& b, const release::Release& release);

}  // namespace ksched::cluster_autoscaler
