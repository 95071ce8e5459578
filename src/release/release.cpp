#include "release/release.h"

#include <utility>

#include "base/text.h"
#include "release/rule.h"

namespace ksched::release {
namespace {

// Stands in for every release before 1.29.
constexpr Version kOldestRecorded{29, 4};

}  // namespace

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
