#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/gangs.h"
#include "api/pod.h"

// What Koordinator reads from the labels and annotations of a pod or a PodGroup.
namespace ksched::api {

enum class GangMode : std::uint8_t { Strict, NonStrict };
constexpr std::array<std::string_view, 2> namesOf(GangMode) { return {"Strict", "NonStrict"}; }

enum class MatchPolicy : std::uint8_t { OnceSatisfied, OnlyWaiting, WaitingAndRunning };
constexpr std::array<std::string_view, 3> namesOf(MatchPolicy) {
  return {"once-satisfied", "only-waiting", "waiting-and-running"};
}
std::optional<MatchPolicy> parseMatchPolicy(Symbol text);

inline const Symbol kLightweightMinimumLabel{"pod-group.scheduling.sigs.k8s.io/min-available"};
inline const Symbol kGangMinimumAnnotation{"gang.scheduling.koordinator.sh/min-available"};

// Whether the annotation is a setting that a PodGroup carries just as a pod does.
bool isGroupSetting(Symbol annotation);

struct GangSettings {
  std::int32_t minMember = 0;
  std::int32_t totalNumber = 0;
  GangMode mode = GangMode::Strict;
  std::optional<MatchPolicy> matchPolicy;  // these two default to the plugin's arguments
  std::optional<Duration> waitingTime;
  std::vector<Symbol> groups;  // "namespace/name", sorted; never empty
  Symbol groupId;
};

// Each value that Koordinator would pass over is added to `faults`, as a phrase that says what happens instead.
// A pod gives no settings without a valid minimum, or if it names its gang by the PodGroup label.
std::optional<GangSettings> gangSettings(const Pod& pod, std::vector<std::string>& faults);
GangSettings gangSettings(const KoordinatorPodGroup& group, std::vector<std::string>& faults);

}  // namespace ksched::api
