#include "plugins/dra/evidence/claim_edits.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "api/devices.h"
#include "api/object.h"
#include "api/pod.h"
#include "api/quantity.h"
#include "api/resource_claim.h"
#include "api/taint.h"
#include "base/symbol.h"
#include "base/text.h"
#include "cluster/cluster.h"
#include "cluster/device_resources.h"
#include "cluster/edit.h"
#include "evidence/change.h"
#include "evidence/patch.h"
#include "load/codec.h"
#include "load/core_fields.h"
#include "plugins/dra/allocator.h"
#include "plugins/dra/pod_claims.h"
#include "plugins/dra/search_plan.h"
#include "plugins/resources/requests.h"
#include "release/behaviour.h"

namespace ksched::plugins::dra {
namespace {

// From a claim's `spec.devices` to one of its demands.
Path demandPath(const api::ResourceClaim& claim, std::size_t request, std::size_t rank) {
  const Path path = Path("requests") / request;
  return claim.spec.devices->requests[request].exactly ? path / "exactly" : path / "firstAvailable" / rank;
}

Path demandPath(const Option& option) {
  return demandPath(*option.claim,
                    static_cast<std::size_t>(option.request - option.claim->spec.devices->requests.data()),
                    option.rank());
}

// Our paths are those of resource.k8s.io/v1. Before that, a request's shape depends on the versions that the cluster
// serves, which a snapshot does not show, so no patch is printed.
Change replacing(const Cluster& cluster, const api::Object& object, const Ops& ops) {
  if (!cluster.release().has(release::Behaviour::DeviceApiIsPrerelease)) return Replace{object, ops};
  return Otherwise{{Put{patchedBy(object, ops)}}, {kubectlOn(object, {"get", "-o", "yaml"})}};
}

// The Ops start at `spec.devices`, of the claim and of the template that it came from.
void proposeEdit(const Cluster& cluster, const api::Pod& pod, const api::ResourceClaim& claim, const Ops& ops,
                 Proposal proposal, Proposals& out) {
  if (claim.isForExtendedResources()) return;
  const Symbol from = templateOf(pod, claim);
  const auto* source = cluster.find<api::ResourceClaimTemplate>(claim.metadata.ns, from);
  if (source != nullptr && source->spec.spec.devices != claim.spec.devices) return;
  // A claim that was made from a template is not made again while its pod exists, so it is replaced too.
  const Ops own = below("spec/devices", ops);
  proposal.changes = {from.empty() || claim.stored ? replacing(cluster, claim, own)
                                                   : Otherwise{{Put{patchedBy(claim, own)}}}};
  if (source != nullptr) proposal.changes.push_back(replacing(cluster, *source, below("spec/spec/devices", ops)));
  proposal.summary += " in " + (source != nullptr ? describe(*source) : describe(claim));
  out.push_back(std::move(proposal));
}

void proposeEdit(const Cycle& cycle, const Option& option, Op op, Proposal proposal, Proposals& out) {
  proposeEdit(cycle.cluster, cycle.pod, *option.claim, below(demandPath(option), {std::move(op)}), std::move(proposal),
              out);
}

Proposal askingForLess(std::string summary, double kept) {
  return {Action::AskForLess, std::move(summary), {}, 1 - kept, "Only if it can run with less.", /*unwise=*/true};
}

void proposeLowerExtendedRequest(const Cycle& cycle, const Census& census, Proposals& out) {
  for (const auto& entry : cycle.cluster.footprint(cycle.podId).requests.scalars) {
    const api::DeviceClass* deviceClass = cycle.cluster.index<DeviceResources>().classOf(entry.first);
    if (deviceClass != nullptr && deviceClass->metadata.name == census.option.demand->deviceClassName &&
        census.free < entry.second) {
      proposeLowerRequest(cycle, entry.first, census.free, out);
    }
  }
}

void proposeExpression(const Cycle& cycle, const Option& option, std::size_t selector, std::string_view expression,
                       Proposal proposal, Proposals& out) {
  const std::optional<std::size_t> index = option.ownSelector(selector);
  if (!index) return;
  proposeEdit(cycle, option, Op::set(Path("selectors") / *index / "cel" / "expression", expression),
              std::move(proposal), out);
}

}  // namespace

void proposeFewerDevices(const Cycle& cycle, const Plan& plan, NodeId node, const Census& census, Proposals& out) {
  const Option& option = census.option;
  if (option.claim->isForExtendedResources()) return proposeLowerExtendedRequest(cycle, census, out);
  if (option.wantsAll()) return;
  std::int64_t count = 0;
  Allocator allocator(cycle);
  for (count = std::min(option.demand->count - 1, census.free); count > 0; --count) {
    const api::ObjectPtr smaller =
        patchedBy(*option.claim, below("spec/devices", {Op::set(demandPath(option) / "count", count)}));
    Claims claims = plan.claims;
    claims[option.claimIndex] = api::as<api::ResourceClaim>(smaller);
    if (allocator.allocate(Plan(cycle.cluster, std::move(claims)), node).code == Code::Success) break;
  }
  // Another request is in the way too, and a later step may see to that.
  if (count == 0 && census.free < option.demand->count) count = census.free;
  if (count == 0) return;
  proposeEdit(cycle, option, Op::set("count", count),
              askingForLess(concat("Lower the count of ", option.name, " to ", count),
                            static_cast<double>(count) / static_cast<double>(option.demand->count)),
              out);
}

void proposeLessCapacity(const Cycle& cycle, const Census& census, Proposals& out) {
  if (!census.roomiest || census.roomiest->left <= api::Quantity()) return;
  const Census::Room& room = *census.roomiest;
  proposeEdit(cycle, census.option, Op::set(Path("capacity/requests") / room.name, toString(room.left)),
              askingForLess(concat("Ask for ", toString(room.left), " of ", room.name),
                            static_cast<double>(room.left.nanos()) / static_cast<double>(room.wanted.nanos())),
              out);
}

void proposeToleration(const Cycle& cycle, const Option& option, const api::Taint& taint, Proposals& out) {
  const api::Toleration toleration{.key = taint.key, .op = api::TolerationOperator::Exists, .effect = taint.effect};
  proposeEdit(cycle, option, Op::append("tolerations", load::treeOf(toleration)),
              {Action::Tolerate,
               concat("Tolerate the device taint ", taint.key),
               {},
               0.7,
               "Devices are usually tainted because they are faulty or being drained.",
               /*unwise=*/true},
              out);
}

void proposeDroppingConstraints(const Cycle& cycle, const api::ResourceClaim& claim, Proposals& out) {
  const std::vector<api::DeviceConstraint>& constraints = claim.spec.devices->constraints;
  for (std::size_t index = 0; index < constraints.size(); ++index) {
    proposeEdit(cycle.cluster, cycle.pod, claim, {Op::remove(Path("constraints") / index)},
                {Action::LoosenClaim, concat("Drop the constraint on ", constraints[index].attribute()), {}, 0.4}, out);
  }
}

void proposeRespelling(const Cycle& cycle, const Option& option, std::size_t selector, const Respelling& change,
                       Proposals& out) {
  proposeExpression(
      cycle, option, selector, change.expression,
      {Action::Respell, concat("Write ", goQuoted(change.meant), " for ", goQuoted(change.typed)), {}, 0.1}, out);
}

void proposeGuard(const Cycle& cycle, const Option& option, std::size_t selector, const api::QualifiedName& attribute,
                  Proposals& out) {
  proposeExpression(cycle, option, selector,
                    concat("has(device.attributes['", attribute.domain, "'].", attribute.id, ") && (",
                           onOneLine(option.selectors[selector]->expression().text()), ')'),
                    {Action::MendRule, concat("Skip devices without ", attribute.id), {}, 0.3}, out);
}

void proposeDroppingSelector(const Cycle& cycle, const Option& option, std::size_t selector, Proposals& out) {
  const std::optional<std::size_t> index = option.ownSelector(selector);
  if (!index) return;
  proposeEdit(cycle, option, Op::remove(Path("selectors") / *index),
              {Action::LoosenSelector,
               concat("Drop selector #", *index, " of ", option.name),
               {},
               0.8,
               "It may then get any device of the class that its other selectors allow."},
              out);
}

void proposeOtherClass(const Cluster& cluster, const api::Pod& pod, const api::ResourceClaim& claim, Symbol typed,
                       Symbol meant, Proposals& out) {
  Ops ops;
  const std::vector<api::DeviceRequest>& requests = claim.spec.devices->requests;
  for (std::size_t request = 0; request < requests.size(); ++request) {
    for (std::size_t rank = 0; rank < demandsOf(requests[request]).size(); ++rank) {
      if (demandsOf(requests[request])[rank].deviceClassName == typed)
        ops.push_back(Op::set(demandPath(claim, request, rank) / "deviceClassName", meant));
    }
  }
  proposeEdit(cluster, pod, claim, ops, {Action::Respell, concat("Use DeviceClass ", meant), {}, 0.1}, out);
}

}  // namespace ksched::plugins::dra
