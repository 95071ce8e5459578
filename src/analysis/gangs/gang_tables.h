#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/gangs/gang_room.h"

namespace ksched::analysis {

// Where a gang's room is, and who holds the rest. Neither list grows with the cluster.
struct GangTables {
  struct Role {
    std::string name;
    std::size_t pods = 0;
    std::size_t placed = 0;
    std::string stoppedBy;
  };
  struct Node {
    std::string name;  // or "10 others"
    std::string free;  // "3 of 8", before the gang takes any
    std::size_t members = 0;
    std::string rest;  // who holds it, or what else stops a further member
  };

  std::vector<Role> roles;  // empty if there is only one
  Symbol resource;          // what runs out; empty if something else does
  std::vector<Node> nodes;
};

// For a filled room in which some member is left out.
GangTables gangTables(const scheduler::Scheduler& plain, Cluster& cluster, const GangRoom& room);

}  // namespace ksched::analysis
