#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/object.h"
#include "base/warning.h"

namespace ksched::api {

// Saves the kinds that matter in most clusters.
inline constexpr std::string_view kSnapshotCommand =
    "kubectl get nodes,pods,namespaces,pvc,pv,storageclasses,csinodes,csidrivers,csistoragecapacities,"
    "priorityclasses,pdb,services,replicasets,statefulsets,deployments -A -o json";

// Everything that was read, before admission. No two objects share kind, namespace and name.
struct Snapshot {
  std::vector<ObjectPtr> objects;   // in the order read
  std::vector<ObjectPtr> replaced;  // stored objects whose place a manifest took
  std::string serverVersion;        // empty unless the input shows it
  Warnings warnings;
  // Kinds of which a whole list was read, be it empty, and those of which the last page is missing.
  std::vector<const Kind*> listedKinds;
  std::vector<const Kind*> cutKinds;

  template <class T>
  std::vector<const T*> all() const {
    std::vector<const T*> found;
    for (const ObjectPtr& object : objects) {
      if (const T* typed = as<T>(object)) found.push_back(typed);
    }
    return found;
  }
};

}  // namespace ksched::api
