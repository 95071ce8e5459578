#pragma once

#include <bitset>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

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

// One version of the scheduler with its feature gates, resolved into named behaviours.
class Release {
 public:
  // `featureGates` is as kube-scheduler's flag. Throws InputError where kube-scheduler would refuse it.
  explicit Release(Version version, std::string_view featureGates = "");

  bool has(Behaviour behaviour) const { return behaviours_[static_cast<std::size_t>(behaviour)]; }

  // For display. Code outside this folder asks has().
  Version version() const { return version_; }
  // Whether recordings of the real scheduler cover it.
  bool checked() const;
  // What was assumed: a version outside our range, a gate that we do not model.
  const Warnings& warnings() const { return warnings_; }

 private:
  Version version_;
  std::bitset<256> behaviours_;
  Warnings warnings_;
};

}  // namespace ksched::release
