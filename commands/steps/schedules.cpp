#include "commands/steps/schedules.h"

#include <utility>

#include "commands/steps/vpod_flags.h"
#include "commands/steps/vpods.h"

namespace ksched::commands {

outcome::Outcome& scheduled(Session& session, outcome::Detail detail, Mode mode) {
  outcome::Outcome outcome = mode == Mode::Each
                                 ? scheduler::scheduleEach(session.scheduler(), session.cluster(), detail)
                                 : session.rollOut(detail);
  session.addUncreatedPods(outcome);
  if (wantsVPods(session.invocation(), session.snapshot())) {
    outcome.vreplica = scheduleVPods(session, vpodProblem(session), detail, mode);
  }
  return session.finish(std::move(outcome));
}

}  // namespace ksched::commands
