#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "outcome/pod_outcome.h"

namespace ksched::analysis {

enum class Agreement : std::uint8_t {
  Differs,
  Stale,  // they differ, and the snapshot shows a later change that could explain it
  Agreed,
  Unchecked,  // nothing is recorded, another scheduler has the pod, or our answer is partial
};
constexpr std::array<std::string_view, 4> namesOf(Agreement) { return {"differs", "stale", "agreed", "unchecked"}; }

enum class RecordSource : std::uint8_t { None, Condition, Event, Nomination };
constexpr std::array<std::string_view, 4> namesOf(RecordSource) { return {"", "condition", "event", "nomination"}; }

// What is compared of either side.
struct Answer {
  std::optional<outcome::Result> result;  // unset if none is recorded
  std::string message;
  Symbol node;
  Symbol nominatedNode;
};

struct Verification {
  api::NamespacedName pod;
  Agreement agreement = Agreement::Unchecked;
  Answer recorded;
  Answer computed;
  bool isWorkload = false;  // Kueue's, and no pod
  RecordSource source = RecordSource::None;
  std::optional<Time> recordedAt;  // the latest time at which the record is known to have held
  std::string note;                // the later change, or why the pod is unchecked
};

}  // namespace ksched::analysis
