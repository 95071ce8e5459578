#pragma once

#include <string>
#include <utility>
#include <vector>

namespace ksched {

// What a filter knows about its rejection of one node.
class Evidence {
 public:
  // A short phrase with names and amounts: "memory: needs 8Gi, 894Mi free".
  void fact(std::string text) { facts.push_back(std::move(text)); }

  std::vector<std::string> facts;
};

}  // namespace ksched
