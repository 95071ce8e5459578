#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "framework/cycle.h"

namespace ksched {

// How many nodes gave each reason, for the scheduler's message.
class Histogram {
 public:
  void add(const std::string& reason, std::size_t nodes);
  void add(const Cycle& cycle, std::span<const Rejection> rejections);

  // "0/3 nodes are available: 1 Insufficient cpu, 2 Too many pods."
  std::string message(std::size_t allNodes) const;

 private:
  std::map<std::string, std::size_t> counts_;
};

// The same with one reason that holds for all nodes and has no count; it may be empty.
std::string noNodeMessage(std::size_t allNodes, const std::string& reason);

// "0/1 nodes are available: 1 REASON.": the message of a pod that was rejected after its node was chosen.
std::string lateRejectionMessage(const Status& status);

// What the nodes that PreFilter narrowed out are told.
Status narrowedOutStatus(const Failure& failure);

}  // namespace ksched
