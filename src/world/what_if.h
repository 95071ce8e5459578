#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/node.h"
#include "api/selector.h"
#include "apiserver/api_server.h"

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

  bool displaces() const { return !drain.empty() || !remove.empty(); }
  bool empty() const { return add.empty() && !displaces(); }
};

// In the order of their names. Throws InputError, naming `flag`, if there is none.
std::vector<const api::Node*> chosenNodes(const std::vector<api::ObjectPtr>& objects, const NodeChoice& choice,
                                          std::string_view flag);

// `objects` are those that the server's store starts with.
void applyWhatIf(const WhatIf& whatIf, const std::vector<api::ObjectPtr>& objects, apiserver::ApiServer& server);

}  // namespace ksched::world
