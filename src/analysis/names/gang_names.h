#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/gangs.h"
#include "scheduler/scheduler.h"

namespace ksched::analysis {

// The gangs that a user means by NAME, NAMESPACE/NAME or the start of a name. Throws InputError, with near names, if
// there is no such gang or the name is in several namespaces.
std::vector<const Gang*> gangsNamed(const scheduler::Scheduler& scheduler, const Cluster& cluster,
                                    std::string_view typed, std::optional<Symbol> ns);

// The command line that explains the gang.
std::string explainCommandFor(const Gang& gang);

// A sentence that sends the reader from a pod to its gang; empty if it is in none.
std::string pointToGang(const scheduler::Scheduler& scheduler, const Cluster& cluster, PodId pod);

}  // namespace ksched::analysis
