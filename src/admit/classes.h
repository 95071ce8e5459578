#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "api/policies.h"
#include "api/priority_class.h"
#include "base/warning.h"

namespace ksched::admit {

// The PriorityClasses and RuntimeClasses. Where a dump leaves one out, a stored pod that uses it stands in for it.
class Classes {
 public:
  explicit Classes(const std::vector<api::ObjectPtr>& objects);

  // Each changes the pod and returns "", or says why the pod is refused, in the API server's words.
  std::string applyPriority(api::PodSpec& spec, Warnings& warnings) const;
  std::string applyRuntime(api::PodSpec& spec, Warnings& warnings) const;

 private:
  void learnFrom(const api::Pod& stored);

  std::unordered_map<Symbol, api::PriorityClass> priorities_;
  std::unordered_map<Symbol, api::RuntimeClass> runtimes_;
  Symbol defaultPriority_;
  bool dumpLacksPriorities_ = false;
  bool dumpLacksRuntimes_ = false;
};

}  // namespace ksched::admit
