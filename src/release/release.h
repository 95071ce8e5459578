#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/warning.h"
#include "release/default_plugins.h"
#include "release/version.h"

namespace ksched::release {

enum class Behaviour : std::uint8_t;  // release/behaviour.h

// One version of the scheduler with its feature gates, resolved into named behaviours.
class Release {
 public:
  // `featureGates` is as kube-scheduler's flag. Throws InputError where kube-scheduler would refuse it.
  explicit Release(Version version, std::string_view featureGates = "");

  bool has(Behaviour behaviour) const { return behaviours_[static_cast<std::size_t>(behaviour)]; }

  const std::vector<DefaultPlugin>& defaultPlugins() const { return defaultPlugins_; }

  // For display. Code outside this folder asks has().
  Version version() const { return version_; }
  // Whether recordings of the real scheduler cover it.
  bool checked() const;
  // What was assumed: a version outside our range, a gate that we do not model.
  const Warnings& warnings() const { return warnings_; }

 private:
  Version version_;
  std::bitset<256> behaviours_;
  std::vector<DefaultPlugin> defaultPlugins_;
  Warnings warnings_;
};

}  // namespace ksched::release
