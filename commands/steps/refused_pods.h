#pragma once

#include <functional>
#include <vector>

#include "commands/steps/session.h"
#include "outcome/outcome.h"
#include "page/page.h"
#include "render/subjects.h"

// Pods that admission refused are in no cluster, yet `explain` can be asked about them.
namespace ksched::commands {

struct ChosenPods {
  std::vector<PodId> existing;
  std::vector<outcome::PodOutcome> refused;
};

// `choose` sees the cluster with the refused pods in it.
ChosenPods chooseWithRefused(Session& session, const std::function<std::vector<PodId>()>& choose);

// A paragraph for each workload among the Outcome's refused pods, unless it is among `explained`.
void printRefused(Page& page, const Session& session, const outcome::Outcome& outcome,
                  const render::Subjects& explained);

}  // namespace ksched::commands
