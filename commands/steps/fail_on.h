#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands/cli/command.h"
#include "commands/steps/session.h"
#include "framework/report.h"
#include "outcome/outcome.h"
#include "outcome/section.h"
#include "render/report.h"

namespace ksched::commands {

// Of several that a pod meets, the first is reported.
enum class FailCondition : std::uint8_t { Unschedulable, Stuck, Partial };
constexpr std::array<std::string_view, 3> namesOf(FailCondition) { return {"unschedulable", "stuck", "partial"}; }

// --fail-on, applied to a finished Outcome, which must outlive this. Without the flag it checks nothing.
class FailOn {
 public:
  FailOn(const Session& session, const outcome::Outcome& outcome);

  // Finds the plain cause and the best fix for one pod of each workload that fails, and adds them to its entry.
  void explainFailures(Session& session, outcome::Outcome& outcome);

  render::Report report() const;
  // What was wanted of the pods and vpods that failed, against what they are.
  std::string unified() const;
  // Says on standard error why the command fails, if it does. Other forms than text hold the explanations themselves.
  Exit conclude(bool isText = false) const;

 private:
  struct Judged {
    outcome::Finding finding;
    std::optional<FailCondition> fault;
    std::string explanation;  // some lines
  };

  static std::string faultInWords(const Judged& judged);
  std::string headline() const;
  bool autoscalingWouldPass(Session& session) const;

  const Session& session_;
  std::vector<Judged> judged_;
  bool autoscalingWouldPass_ = false;
};

}  // namespace ksched::commands
