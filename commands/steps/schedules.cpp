#include "commands/steps/schedules.h"

#include <utility>

#include "actors/actor.h"
#include "commands/steps/vpod_flags.h"

namespace ksched::commands {

outcome::Outcome& scheduled(Session& session, outcome::Detail detail, Mode mode) {
  actors::Settings settings = session.settings(detail, mode);
  if (wantsVPods(session.invocation(), session.snapshot())) settings.vpods = vpodOverrides(session.invocation());
  return session.finish(session.scenario().run(settings));
}

}  // namespace ksched::commands
