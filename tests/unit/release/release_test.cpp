#include "release/release.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_error.h"
#include "base/text.h"
#include "release/behaviour.h"
#include "release/rule.h"

namespace ksched::release {
namespace {

Release releaseOf(std::string_view version, std::string_view gates = "") {
  return Release(parseVersion(version).value_or(Version{}), gates);
}

std::string gateRefusal(std::string_view version, std::string_view gates) {
  try {
    releaseOf(version, gates);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string warningCodesOf(const Release& release) {
  std::vector<std::string> codes;
  for (const Warning& warning : release.warnings()) codes.push_back(warning.code);
  return join(codes, " ");
}

TEST(Release, EveryBehaviourHasOneRow) {
  std::vector<int> rows(static_cast<std::size_t>(Behaviour::Count));
  for (const BehaviourRow& row : behaviourRows()) ++rows.at(static_cast<std::size_t>(row.behaviour));
  for (std::size_t i = 0; i < rows.size(); ++i) EXPECT_EQ(rows[i], 1) << "Behaviour number " << i;
}

TEST(Release, RowsNameRealGates) {
  GateNames real;
  for (const GateChange& change : gateChanges()) {
    for (const std::string_view name : split(change.names, " ")) real.insert(name);
  }
  for (const ModelledRelease& modelled : modelledReleases()) {
    const Gates gates(modelled.version, "", false);
    Setting setting{modelled.version, gates, {}};
    for (const BehaviourRow& row : behaviourRows()) row.rule.holds(setting);
    defaultPluginsOf(setting);
    for (const std::string_view name : setting.gatesAsked) EXPECT_TRUE(real.contains(name)) << name;
  }
}

TEST(Release, ParsesVersions) {
  EXPECT_EQ(parseVersion("v1.34.3-eks-1a2b"), (Version{34, 3}));
  EXPECT_EQ(parseVersion("v1.31.6+k3s1"), (Version{31, 6}));
  EXPECT_EQ(parseVersion("v1.30.5-gke.1014001"), (Version{30, 5}));
  EXPECT_EQ(parseVersion("1.29"), (Version{29, 14}));
  EXPECT_EQ(parseVersion("1.45"), (Version{45, 0}));
  for (const char* bad : {"", "1", "1.", "2.1", "1.x", "1.34.", "1.34.3.1", "latest", "1.99999999999"}) {
    EXPECT_FALSE(parseVersion(bad)) << bad;
  }
}

TEST(Release, PatchesDiffer) {
  struct Case {
    Behaviour behaviour;
    const char* without;
    const char* with;
  };
  for (const Case& one : std::vector<Case>{
           {Behaviour::TaintHiddenInMessage, "1.34.1", "1.34.2"},
           {Behaviour::MissingNarrowedNodeIsIgnored, "1.29.4", "1.29.5"},
           {Behaviour::VictimsSortedByImportance, "1.30.6", "1.29.11"},
           {Behaviour::VictimsSortedByImportance, "1.31.2", "1.30.7"},
           {Behaviour::LocalVolumesNarrowNodes, "1.29.14", "1.30.3"},
           {Behaviour::ResizeReadsAllocatedResources, "1.32.9", "1.33.0"},
           {Behaviour::NamespaceSelectorSeesNoLabels, "1.37.0", "1.36.3"},
       }) {
    EXPECT_FALSE(releaseOf(one.without).has(one.behaviour)) << one.without;
    EXPECT_TRUE(releaseOf(one.with).has(one.behaviour)) << one.with;
  }
}

TEST(Release, GatesSelectBehaviours) {
  EXPECT_FALSE(releaseOf("1.32").has(Behaviour::ResizeStatusCounts));
  EXPECT_TRUE(releaseOf("1.32", " kube:InPlacePodVerticalScaling = True,").has(Behaviour::ResizeStatusCounts));
  EXPECT_TRUE(releaseOf("1.32", "AllAlpha=true").has(Behaviour::PodLevelResources));
  EXPECT_FALSE(releaseOf("1.32", "PodLevelResources=false,AllAlpha=true").has(Behaviour::PodLevelResources));
  EXPECT_FALSE(releaseOf("1.32", "AllBeta=false").has(Behaviour::SidecarsAllowed));
  EXPECT_TRUE(releaseOf("1.33", "AllBeta=false").has(Behaviour::SidecarsAllowed));
  EXPECT_TRUE(releaseOf("1.37").has(Behaviour::SidecarsAllowed)) << "the gate is removed, the feature stays";
}

TEST(Release, RefusesGatesAsTheSchedulerDoes) {
  const std::vector<std::vector<std::string>> cases{
      {"1.34", "Nope=true", "unrecognized feature gate: Nope"},
      {"1.34", "PodLevelResource=true",
       "unrecognized feature gate: PodLevelResource (did you mean PodLevelResources?)"},
      {"1.31", "PodLevelResources=true", "unrecognized feature gate: PodLevelResources (new in 1.32)"},
      {"1.37", "SidecarContainers=true", "unrecognized feature gate: SidecarContainers (removed in 1.37)"},
      {"1.34", "SidecarContainers=false",
       "cannot set feature gate SidecarContainers to false, feature is locked to true"},
      {"1.34", "SidecarContainers", "missing bool value for SidecarContainers"},
      {"1.34", "NodeSwap=x", R"(invalid value of NodeSwap=x, err: strconv.ParseBool: parsing "x": invalid syntax)"},
      {"1.34", "foo:A=true", "component not registered: foo"},
      {"1.35", "GangScheduling=true",
       "GangScheduling is enabled, but depends on features that are disabled: [GenericWorkload]"},
  };
  for (const auto& one : cases) EXPECT_EQ(gateRefusal(one[0], one[1]), "--feature-gates: " + one[2]);
}

TEST(Release, SaysWhatItAssumes) {
  EXPECT_EQ(warningCodesOf(releaseOf("1.36", "TaintTolerationComparisonOperators=true")), "");
  EXPECT_EQ(warningCodesOf(releaseOf("1.36", "NominatedNodeNameForExpectation=false")), "NotModelled");
  EXPECT_EQ(warningCodesOf(releaseOf("1.36", "MemoryQoS=true")), "IgnoredGate");
  EXPECT_EQ(warningCodesOf(releaseOf("1.37")), "VersionNotChecked");
  EXPECT_EQ(warningCodesOf(releaseOf("1.27.3")), "VersionNotModelled");
  EXPECT_EQ(warningCodesOf(releaseOf("1.41", "Future=true")), "VersionNotModelled NotModelled");
  EXPECT_TRUE(releaseOf("1.41").has(Behaviour::EmptySpreadSelectorCountsAll));
  EXPECT_FALSE(releaseOf("1.41").checked());
  EXPECT_EQ(toString(newestChecked()), "1.36.3");
}

TEST(Release, DefaultPluginsFollowVersionAndGates) {
  const auto has = [](const Release& release, std::string_view name) {
    const auto& plugins = release.defaultPlugins();
    return std::any_of(plugins.begin(), plugins.end(), [&](const DefaultPlugin& one) { return one.name == name; });
  };
  EXPECT_TRUE(has(releaseOf("1.30"), "EBSLimits"));
  EXPECT_FALSE(has(releaseOf("1.31"), "EBSLimits"));
  EXPECT_FALSE(has(releaseOf("1.33"), "DynamicResources"));
  EXPECT_TRUE(has(releaseOf("1.33", "DynamicResourceAllocation=true"), "DynamicResources"));
  EXPECT_TRUE(has(releaseOf("1.38"), "DynamicResources"));
  EXPECT_FALSE(has(releaseOf("1.35"), "NodeDeclaredFeatures"));
  EXPECT_TRUE(has(releaseOf("1.36"), "NodeDeclaredFeatures"));
}

}  // namespace
}  // namespace ksched::release
