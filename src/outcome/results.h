#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// The results of the sections that actors write. They stand here so that diff/ can list them in the schema.
namespace ksched::outcome {

// Of a Kueue Workload.
enum class Standing : std::uint8_t { Admitted, QuotaReserved, Pending, Inadmissible, Held, Deactivated };
constexpr std::array<std::string_view, 6> namesOf(Standing) {
  return {"Admitted", "QuotaReserved", "Pending", "Inadmissible", "Held", "Deactivated"};
}

enum class VPodResult : std::uint8_t { Scheduled, Requeue, Error };
constexpr std::array<std::string_view, 3> namesOf(VPodResult) { return {"Scheduled", "Requeue", "Error"}; }

enum class VPodAction : std::uint8_t { Add, Remove };
constexpr std::array<std::string_view, 2> namesOf(VPodAction) { return {"Add", "Remove"}; }

// Of a running pod that a change disrupts.
enum class Fate : std::uint8_t { Lost, Blocked, AwaitsForceDelete };
constexpr std::array<std::string_view, 3> namesOf(Fate) { return {"Lost", "Blocked", "AwaitsForceDelete"}; }

}  // namespace ksched::outcome
