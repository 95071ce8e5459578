#pragma once

#include <cstddef>
#include <string>

#include "evidence/proposal.h"
#include "framework/cycle.h"
#include "plugins/dra/evidence/device_census.h"
#include "plugins/dra/evidence/selector_text.h"

// Proposals that change what a claim asks for. Its spec is immutable, so each replaces the claim or its template.
namespace ksched::plugins::dra {

// The largest count that fits the node. For an extended resource, it lowers the pod's request.
void proposeFewerDevices(const Cycle& cycle, const Plan& plan, NodeId node, const Census& census, Proposals& out);
void proposeLessCapacity(const Cycle& cycle, const Census& census, Proposals& out);
void proposeToleration(const Cycle& cycle, const Option& option, const api::Taint& taint, Proposals& out);
void proposeDroppingConstraints(const Cycle& cycle, const api::ResourceClaim& claim, Proposals& out);

// `selector` is an index into the option's selectors. Those of its class are left alone.
void proposeRespelling(const Cycle& cycle, const Option& option, std::size_t selector, const Respelling& change,
                       Proposals& out);
void proposeGuard(const Cycle& cycle, const Option& option, std::size_t selector, const api::QualifiedName& attribute,
                  Proposals& out);
void proposeDroppingSelector(const Cycle& cycle, const Option& option, std::size_t selector, Proposals& out);

void proposeOtherClass(const Cluster& cluster, const api::Pod& pod, const api::ResourceClaim& claim, Symbol typed,
                       Symbol meant, Proposals& out);

}  // namespace ksched::plugins::dra
