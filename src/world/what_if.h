#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/controllers/rollout.h"
#include "api/node.h"
#include "api/selector.h"
#include "apiserver/api_server.h"
#include "apiserver/injections.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

namespace ksched::world {

// One node by its name, or several by their labels.
struct NodeChoice {
  std::string text;  // the name, or the selector as typed
  std::optional<api::LabelSelector> selector;
};

// Changes to the cluster. Nodes are added first, so that one can stand in for a node that goes.
struct WhatIf {
  struct Addition {
    NodeChoice like;
    std::int64_t count = 1;
  };

  std::vector<Addition> add;
  std::vector<NodeChoice> drain;
  std::vector<NodeChoice> remove;
  std::vector<NodeChoice> lose;
  std::optional<api::LabelSelector> prune;
  controllers::HpaAim hpa = controllers::HpaAim::Min;
  apiserver::AdmissionChoices admission;

  bool displaces() const { return !drain.empty() || !remove.empty() || !lose.empty(); }
};

// In the order of their names. Throws InputError, naming `flag`, if a choice has none.
std::vector<NodeId> chosenNodes(const Cluster& cluster, const std::vector<NodeChoice>& choices, std::string_view flag);

void changeNodes(const WhatIf& whatIf, apiserver::ApiServer& server);

}  // namespace ksched::world
