#include "release/version.h"

#include <algorithm>

#include "base/text.h"

namespace ksched::release {
namespace {

std::optional<int> parseVersionPart(std::string_view text) {
  constexpr std::size_t kMaxDigits = 4;
  const std::optional<std::int64_t> number = parseInteger(text);
  if (!number || text.size() > kMaxDigits) return std::nullopt;
  return static_cast<int>(*number);
}

}  // namespace

const std::vector<ModelledRelease>& modelledReleases() {
  static const std::vector<ModelledRelease> releases{
      {{29, 14}, true, "recordings of 1.29.4 and 1.29.14"},
      {{30, 10}, true, "recordings of 1.30.3, source of 1.30.10"},
      {{31, 4}, true, "recordings of 1.31.4"},
      {{32, 3}, true, "recordings of 1.32.3"},
      {{33, 4}, true, "recordings of 1.33.4"},
      {{34, 3}, true, "recordings of 1.34.3"},
      {{35, 4}, true, "recordings of 1.35.4"},
      {{36, 3}, true, "recordings of 1.36.3"},
      {{37, 3}, false, "the source of about 1.37.0, and the release notes up to 1.37.3"},
      {{38, 0}, false, "its draft release notes"},
  };
  return releases;
}

const ModelledRelease* findModelled(int minor) {
  for (const ModelledRelease& modelled : modelledReleases()) {
    if (modelled.version.minor == minor) return &modelled;
  }
  return nullptr;
}

Version newestChecked() {
  const auto& releases = modelledReleases();
  return std::find_if(releases.rbegin(), releases.rend(), [](const auto& one) { return one.checked; })->version;
}

std::optional<Version> parseVersion(std::string_view text) {
  if (text.starts_with('v')) text.remove_prefix(1);
  const std::vector<std::string_view> parts = split(text.substr(0, text.find_first_of("-+_")), ".");
  if (parts.size() < 2 || parts.size() > 3 || parts[0] != "1") return std::nullopt;
  const std::optional<int> minor = parseVersionPart(parts[1]);
  if (!minor) return std::nullopt;
  if (parts.size() == 2) {
    const ModelledRelease* modelled = findModelled(*minor);
    return modelled != nullptr ? modelled->version : Version{*minor, 0};
  }
  const std::optional<int> patch = parseVersionPart(parts[2]);
  if (!patch) return std::nullopt;
  return Version{*minor, *patch};
}

std::string toString(Version version) { return concat("1.", version.minor, '.', version.patch); }

std::string emulatedVersion(std::string_view gitVersion, std::string_view emulationMinor) {
  const std::optional<Version> binary = parseVersion(gitVersion);
  const std::optional<int> minor = parseVersionPart(takeDigits(emulationMinor));  // a vendor may add a "+"
  return minor && (!binary || binary->minor != *minor) ? concat("v1.", *minor) : std::string(gitVersion);
}

}  // namespace ksched::release
