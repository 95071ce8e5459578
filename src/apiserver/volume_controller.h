#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "api/storage.h"
#include "apiserver/store.h"
#include "base/warning.h"

namespace ksched::apiserver {

// Binds the new claims that do not wait for a pod, as the volume controller and a provisioner do.
class VolumeController {
 public:
  // `objects` must outlive it.
  explicit VolumeController(const std::vector<api::ObjectPtr>& objects);

  // Writes the volume to the store, but not the claim. Returns what it had to guess, if anything.
  std::optional<Warning> bind(api::PersistentVolumeClaim& claim, Store& store);

 private:
  struct ClassVolumes {
    std::vector<const api::PersistentVolume*> unbound;  // smallest first
    const api::PersistentVolume* bound = nullptr;       // one that shows the provisioner at work
    bool tiedToNodes = false;                           // some bound one is
  };

  static const api::PersistentVolume* takeVolume(ClassVolumes& volumes, const api::PersistentVolumeClaim& claim);

  std::unordered_map<Symbol, ClassVolumes> classes_;
};

}  // namespace ksched::apiserver
