#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/object.h"
#include "base/symbol.h"
#include "cluster/cluster.h"
#include "cluster/ids.h"

namespace ksched::analysis {

// Whether kubectl takes the word for a kind of workload: "deploy", "statefulsets", "job.batch".
bool namesAWorkloadKind(std::string_view word);
// That, a claim, one of Kueue's Workloads or a Volcano Job.
bool namesAKindToExplain(std::string_view word);
// `deploy web` is `deploy/web`, as in kubectl.
std::vector<std::string> joinedWithKind(const std::vector<std::string>& words);

// The pods that a kubectl user means by NAME, NAMESPACE/NAME, pod/NAME, the start of a name, or deploy/NAME: the
// pending ones, if there are any. Throws InputError, with near names, if there is no such pod or the name is in several
// namespaces.
std::vector<PodId> podsNamed(const Cluster& cluster, std::string_view typed, std::optional<Symbol> ns);

// The workload or claim that KIND/NAME means; null if it means neither, or the cluster lacks it. Throws InputError if
// the name is in several namespaces.
api::ObjectPtr objectNamed(const Cluster& cluster, std::string_view typed, std::optional<Symbol> ns);

// The pods of a workload, or those that use a claim: the pending ones, if there are any.
std::vector<PodId> podsOfObject(const Cluster& cluster, const api::Object& object);

}  // namespace ksched::analysis
