#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ksched::release {

// A 1.x release.
struct Version {
  int minor = 0;
  int patch = 0;

  auto operator<=>(const Version&) const = default;
};

// Reads "1.34.3" and "v1.34.3-eks-1a2b". "1.34" is the newest patch that we model.
std::optional<Version> parseVersion(std::string_view text);
std::string toString(Version version);
// What a server behaves as, from those fields of its /version. With --emulated-version, it is an older minor release.
std::string emulatedVersion(std::string_view gitVersion, std::string_view emulationMinor);

struct ModelledRelease {
  Version version;            // what "1.34" stands for
  bool checked = false;       // against recordings; otherwise it follows the source and the release notes
  std::string_view evidence;  // "recordings of 1.34.3"
};

// One for each minor version, oldest first.
const std::vector<ModelledRelease>& modelledReleases();
// Null for a version outside their range.
const ModelledRelease* findModelled(int minor);
// What is assumed when nothing shows the version.
Version newestChecked();

}  // namespace ksched::release
