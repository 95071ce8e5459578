#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/cluster.h"

namespace ksched::analysis {

// Whether kubectl takes the word for a kind of workload: "deploy", "statefulsets", "job.batch".
bool namesAWorkloadKind(std::string_view word);
// `deploy web` is `deploy/web`, as in kubectl.
std::vector<std::string> joinedWithKind(const std::vector<std::string>& words);

// The pods that a kubectl user means by NAME, NAMESPACE/NAME, pod/NAME, the start of a name, or deploy/NAME: the
// pending ones, if there are any. Throws InputError, with near names, if there is no such pod or the name is in several
// namespaces.
std::vector<PodId> podsNamed(const Cluster& cluster, std::string_view typed, std::optional<Symbol> ns);

}  // namespace ksched::analysis
