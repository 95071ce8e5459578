#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/object.h"
#include "base/warning.h"

namespace ksched::api {

// Everything that was read, before admission. No two objects share kind, namespace and name.
struct Snapshot {
  struct PinnedVersion {
    std::string version;  // empty if there is none
    std::string from;     // a basis.versionFrom
  };

  std::vector<ObjectPtr> objects;   // in the order read
  std::vector<ObjectPtr> replaced;  // stored objects whose place a manifest took
  std::string serverVersion;        // empty unless the input shows it
  PinnedVersion pinned;             // what a saved snapshot records, where its objects may no longer show the version
  bool hasOtherManifests = false;   // of kinds that we do not read
  bool lacksDigests = false;        // it was saved by a release that kept none, and only part of each pod template
  Warnings warnings;
  // Why kubectl would not apply a manifest. The code RemovedField holds only for releases without that field.
  Warnings refusals;
  // Kinds of which a whole list was read, be it empty, and those of which the last page is missing.
  std::vector<const Kind*> listedKinds;
  std::vector<const Kind*> cutKinds;
  // Why the input is known to lack pods. These texts are saved, so they hold no name.
  std::vector<std::string> omissions;
  // Kinds that a live server would not list, each with the one of `warnings` that says so.
  std::vector<std::pair<const Kind*, Warning>> refusedKinds;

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
