#pragma once

#include <bitset>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/warning.h"

namespace ksched::release {

enum class Behaviour : std::uint8_t;  // release/behaviour.h

// A 1.x release.
struct Version {
  int minor = 0;
  int patch = 0;

  auto operator<=>(const Version&) const = default;
};

// Reads "1.34.3" and "v1.34.3-eks-1a2b". "1.34" is the newest patch that we model.
std::optional<Version> parseVersion(std::string_view text);
std::string toString(Version version);

struct ModelledRelease {
  Version version;            // what "1.34" stands for
  bool checked = false;       // against recordings; otherwise it follows the source and the release notes
  std::string_view evidence;  // "recordings of 1.34.3"
};

// One for each minor version, oldest first.
const std::vector<ModelledRelease>& modelledReleases();
// What is assumed when nothing shows the version.
Version newestChecked();

// An entry of the default multiPoint list.
struct DefaultPlugin {
  std::string_view name;
  std::int32_t weight = 0;
};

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
