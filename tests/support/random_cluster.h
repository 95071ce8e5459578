#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/random.h"

namespace ksched::test {

// Stored objects as YAML, drawn from so few names and labels that they often select, repel and replace each other.
class RandomCluster {
 public:
  static constexpr std::size_t kNodes = 8;
  static constexpr std::size_t kPods = 30;

  explicit RandomCluster(std::uint64_t seed) : random_(seed) {}

  // Nodes n0.., pods p0.. of which about a third are pending, and a few objects of other kinds.
  std::string snapshot();
  // One object, which may have the name of an earlier one.
  std::string anyObject();

  std::string node(std::size_t number);
  std::string pod(std::size_t number, bool bound);

  std::size_t below(std::size_t bound) { return random_.below(bound); }

 private:
  bool oneIn(std::size_t chances) { return below(chances) == 0; }
  std::string oneOf(std::initializer_list<std::string_view> choices);
  std::string otherObject();
  std::string podSelector();
  std::string nodeTerm();
  std::string podTerm();
  std::string affinity();
  std::string spread();

  Random random_;
};

}  // namespace ksched::test
