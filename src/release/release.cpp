#include "release/release.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "release/rule.h"

namespace ksched::release {
namespace {

// Stands in for every release before 1.29.
constexpr Version kOldestRecorded{29, 4};

const ModelledRelease* findModelled(int minor) {
  for (const ModelledRelease& modelled : modelledReleases()) {
    if (modelled.version.minor == minor) return &modelled;
  }
  return nullptr;
}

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
      {{37, 0}, false, "the source of about 1.37.0"},
      {{38, 0}, false, "the release notes up to 1.38.0-alpha.3"},
  };
  return releases;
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

Release::Release(Version version, std::string_view featureGates) : version_(version) {
  const Version newest = modelledReleases().back().version;
  const bool newer = version.minor > newest.minor;
  Version assumed = version;
  if (const ModelledRelease* modelled = findModelled(version.minor); modelled == nullptr) {
    assumed = newer ? newest : kOldestRecorded;
    warnings_.push_back({"VersionNotModelled",
                         concat("Kubernetes ", toString(version), " is ", newer ? "newer" : "older",
                                " than the releases that we model; the rules of ", toString(assumed), " are assumed")});
  } else if (!modelled->checked) {
    warnings_.push_back({"VersionNotChecked", concat("Kubernetes ", toString(version),
                                                     " is not checked against the real scheduler; the answer follows ",
                                                     modelled->evidence)});
  }

  const Gates gates(assumed, featureGates, /*outsideTable=*/assumed != version);
  Setting setting{assumed, gates, {}};
  for (const BehaviourRow& row : behaviourRows()) {
    behaviours_[static_cast<std::size_t>(row.behaviour)] = row.rule.holds(setting);
  }
  defaultPlugins_ = defaultPluginsOf(setting);
  for (Warning& warning : gates.warnings(setting.gatesAsked)) warnings_.push_back(std::move(warning));
}

bool Release::checked() const {
  const ModelledRelease* modelled = findModelled(version_.minor);
  return modelled != nullptr && modelled->checked;
}

}  // namespace ksched::release
