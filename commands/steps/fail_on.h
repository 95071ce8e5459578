#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/steps/session.h"
#include "render/report.h"

namespace ksched::commands {

// --fail-on, applied to a finished Outcome. Without the flag it checks nothing.
class FailOn {
 public:
  FailOn(const Session& session, const outcome::Outcome& outcome);

  bool failed() const { return !failedPods_.empty(); }
  render::Report report() const;
  // What was wanted of the pods that failed, against what they are.
  std::string unified() const;
  // Says on standard error why the command fails, if it does.
  Exit conclude() const;

 private:
  struct Judged {
    const outcome::PodOutcome* pod;
    std::string_view fault;  // the condition that it meets, if any
  };

  std::string headline() const;

  const Session& session_;
  std::vector<Judged> judged_;
  std::vector<std::string> failedPods_;
};

}  // namespace ksched::commands
