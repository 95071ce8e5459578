#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "api/gangs.h"
#include "api/policies.h"
#include "api/priority_class.h"
#include "api/storage.h"
#include "base/warning.h"
#include "cluster/cluster.h"

namespace ksched::apiserver {

// The PriorityClasses, the RuntimeClasses and the default StorageClass. Where a dump lacks either of the first two
// kinds, a stored pod that uses a class stands in for it.
class Classes final : public Index {
 public:
  explicit Classes(const Cluster& cluster);
  void update(const Delta& change) override;

  // Each changes the pod and returns "", or says why the pod is refused, in the API server's words.
  std::string applyPriority(api::PodSpec& spec, Warnings& warnings) const;
  std::string applyRuntime(api::PodSpec& spec, Warnings& warnings) const;
  // Gives a group without a priority that of its class, or of the default one, if we know it.
  void applyPriority(api::NativePodGroup& group) const;
  // Gives the default class to a claim that names none.
  void applyStorage(api::PersistentVolumeClaim& claim) const;

 private:
  void read();
  void add(const api::PriorityClass& priority);
  void add(const api::StorageClass& storage);
  void learnFrom(const api::Pod& stored);

  const Cluster& cluster_;
  std::unordered_map<Symbol, api::PriorityClass> priorities_;
  std::unordered_map<Symbol, api::RuntimeClass> runtimes_;
  Symbol defaultPriority_;
  const api::StorageClass* defaultStorage_ = nullptr;
  bool dumpLacksPriorities_ = false;
  bool dumpLacksRuntimes_ = false;
};

}  // namespace ksched::apiserver
