#include "plugins/dra/evidence/claim_edits.h"

#include <algorithm>
#include <utility>

#include "base/json_string.h"
#include "base/text.h"
#include "cluster/device_resources.h"
#include "evidence/patch_text.h"
#include "plugins/dra/allocator.h"
#include "plugins/resources/requests.h"

namespace ksched::plugins::dra {
namespace {

// A copy of a claim's `spec.devices`, and the JSON patch that has made it differ.
class ClaimEdit {
 public:
  ClaimEdit(const Cluster& cluster, const api::Pod& pod, const api::ResourceClaim& claim)
      : cluster_(cluster), claim_(claim), source_(templateOf(pod, claim)), devices_(*claim.spec.devices) {}
  ClaimEdit(const Cycle& cycle, const Option& option) : ClaimEdit(cycle.cluster, cycle.pod, *option.claim) {
    turnTo(static_cast<std::size_t>(option.request - claim_.spec.devices->requests.data()), option.rank());
  }

  void turnTo(std::size_t request, std::size_t rank) {
    api::DeviceRequest& chosen = devices_.requests[request];
    demand_ = chosen.exactly ? &*chosen.exactly : &chosen.firstAvailable[rank];
    path_ = concat("/requests/", request, chosen.exactly ? "/exactly" : concat("/firstAvailable/", rank));
  }
  api::DeviceClaim& devices() { return devices_; }
  api::DeviceDemand& demand() { return *demand_; }
  // `field` is a path from the demand, or from `spec.devices` if none is chosen. No value removes it.
  void note(std::string_view field, std::string json = "") {
    operations_.push_back({concat("/spec/devices", path_, '/', field), std::move(json)});
  }

  api::ResourceClaim editedClaim() const {
    api::ResourceClaim copy = claim_;
    copy.spec.devices = devices_;
    return copy;
  }

  void propose(Proposal proposal, Proposals& out) const {
    if (claim_.isForExtendedResources()) return;
    const Symbol ns = claim_.metadata.ns;
    const api::Object* written = &claim_;
    // A claim that was made from a template is not made again while its pod exists, so it is replaced too.
    if (source_.empty() || claim_.stored) {
      proposal.replacements.push_back({ns, concat("resourceclaim/", claim_.metadata.name), operations_});
    }
    proposal.edits = {Put{std::make_shared<api::ResourceClaim>(editedClaim())}};
    if (source_.empty()) {
      proposal.summary += " in " + describe(claim_);
    } else {
      const auto* source = cluster_.find<api::ResourceClaimTemplate>(ns, source_);
      if (source != nullptr && source->spec.spec.devices != claim_.spec.devices) return;
      if (source != nullptr) {
        written = source;
        proposal.edits.emplace_back(edited(*source, [&](auto& copy) { copy.spec.spec.devices = devices_; }));
      }
      proposal.summary += concat(" in ResourceClaimTemplate ", ns, '/', source_);
      proposal.replacements.push_back({ns, concat("resourceclaimtemplate/", source_), operations_});
      for (PodPatch::Operation& operation : proposal.replacements.back().operations) operation.path.insert(0, "/spec");
    }
    if (!written->stored && !written->origin.file.empty()) {
      proposal.caution += concat(proposal.caution.empty() ? "" : " ", "It comes from ", written->origin.file,
                                 ": make the change there.");
    }
    out.push_back(std::move(proposal));
  }

 private:
  const Cluster& cluster_;
  const api::ResourceClaim& claim_;
  Symbol source_;
  api::DeviceClaim devices_;
  api::DeviceDemand* demand_ = nullptr;
  std::string path_;
  std::vector<PodPatch::Operation> operations_;
};

// Giving up more than half is a different workload.
Proposal askingForLess(std::string_view action, std::string summary, double kept) {
  return {.action = action,
          .summary = std::move(summary),
          .risk = kept < 0.5 ? Risk::Serious : Risk::Moderate,
          .size = 1 - kept};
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
  ClaimEdit change(cycle, option);
  change.demand().selectors[*index].expression = Symbol(expression);
  change.note(concat("selectors/", *index, "/cel/expression"), jsonQuoted(expression));
  change.propose(std::move(proposal), out);
}

}  // namespace

void proposeFewerDevices(const Cycle& cycle, const Plan& plan, NodeId node, const Census& census, Proposals& out) {
  const Option& option = census.option;
  if (option.claim->isForExtendedResources()) return proposeLowerExtendedRequest(cycle, census, out);
  if (option.wantsAll()) return;
  ClaimEdit change(cycle, option);
  std::int64_t& count = change.demand().count;
  Allocator allocator(cycle);
  for (count = std::min(option.demand->count - 1, census.free); count > 0; --count) {
    const api::ResourceClaim smaller = change.editedClaim();
    Claims claims = plan.claims;
    claims[option.claimIndex] = &smaller;
    if (allocator.allocate(Plan(cycle.cluster, std::move(claims)), node).code == Code::Success) break;
  }
  // Another request is in the way too, and a later step may see to that.
  if (count == 0 && census.free < option.demand->count) count = census.free;
  if (count == 0) return;
  change.note("count", concat(count));
  change.propose(askingForLess("fewer-devices", concat("Lower the count of ", option.name, " to ", count),
                               static_cast<double>(count) / static_cast<double>(option.demand->count)),
                 out);
}

void proposeLessCapacity(const Cycle& cycle, const Census& census, Proposals& out) {
  if (!census.roomiest) return;
  const Census::Room& room = *census.roomiest;
  const api::Quantity amount = room.left;
  if (amount <= api::Quantity()) return;
  ClaimEdit change(cycle, census.option);
  Amounts& requests = change.demand().capacity;
  const std::string json = jsonQuoted(toString(amount));
  if (requests.empty()) {
    change.note("capacity", concat(R"({"requests":{)", jsonQuoted(room.name.text()), ':', json, "}}"));
  } else {
    change.note("capacity/requests/" + pathStep(room.name), json);
  }
  requests[room.name] = amount;
  change.propose(askingForLess("less-capacity", concat("Ask for ", toString(amount), " of ", room.name),
                               static_cast<double>(amount.nanos()) / static_cast<double>(room.wanted.nanos())),
                 out);
}

void proposeToleration(const Cycle& cycle, const Option& option, const api::Taint& taint, Proposals& out) {
  ClaimEdit change(cycle, option);
  const std::string json = concat(R"({"key":)", jsonQuoted(taint.key.text()), R"(,"operator":"Exists","effect":")",
                                  nameOf(taint.effect), "\"}");
  std::vector<api::Toleration>& tolerations = change.demand().tolerations;
  if (tolerations.empty()) {
    change.note("tolerations", concat('[', json, ']'));
  } else {
    change.note("tolerations/-", json);
  }
  tolerations.push_back({.key = taint.key, .op = api::TolerationOperator::Exists, .effect = taint.effect});
  change.propose({.action = "tolerate-device-taint",
                  .summary = concat("Tolerate the device taint ", taint.key),
                  .risk = Risk::Serious,
                  .size = 0.7,
                  .caution = "Devices are usually tainted because they are faulty or being drained."},
                 out);
}

void proposeDroppingConstraints(const Cycle& cycle, const api::ResourceClaim& claim, Proposals& out) {
  const std::vector<api::DeviceConstraint>& constraints = claim.spec.devices->constraints;
  for (std::size_t index = 0; index < constraints.size(); ++index) {
    ClaimEdit change(cycle.cluster, cycle.pod, claim);
    change.devices().constraints.erase(change.devices().constraints.begin() + static_cast<std::ptrdiff_t>(index));
    change.note(concat("constraints/", index));
    change.propose({.action = "drop-device-constraint",
                    .summary = concat("Drop the constraint on ", constraints[index].attribute()),
                    .risk = Risk::Serious,
                    .size = 0.4},
                   out);
  }
}

void proposeRespelling(const Cycle& cycle, const Option& option, std::size_t selector, const Respelling& change,
                       Proposals& out) {
  proposeExpression(cycle, option, selector, change.expression,
                    {.action = "respell-device-selector",
                     .summary = concat("Write ", goQuoted(change.meant), " for ", goQuoted(change.typed)),
                     .risk = Risk::Slight},
                    out);
}

void proposeGuard(const Cycle& cycle, const Option& option, std::size_t selector, const api::QualifiedName& attribute,
                  Proposals& out) {
  proposeExpression(cycle, option, selector,
                    concat("has(device.attributes['", attribute.domain, "'].", attribute.id, ") && (",
                           onOneLine(option.selectors[selector]->expression().text()), ')'),
                    {.action = "guard-device-selector",
                     .summary = concat("Skip devices without ", attribute.id),
                     .risk = Risk::Slight},
                    out);
}

void proposeDroppingSelector(const Cycle& cycle, const Option& option, std::size_t selector, Proposals& out) {
  const std::optional<std::size_t> index = option.ownSelector(selector);
  if (!index) return;
  ClaimEdit change(cycle, option);
  change.demand().selectors.erase(change.demand().selectors.begin() + static_cast<std::ptrdiff_t>(*index));
  change.note(concat("selectors/", *index));
  change.propose({.action = "drop-device-selector",
                  .summary = concat("Drop selector #", *index, " of ", option.name),
                  .risk = Risk::Serious,
                  .size = 0.8,
                  .caution = "It may then get any device of the class that its other selectors allow."},
                 out);
}

void proposeOtherClass(const Cluster& cluster, const api::Pod& pod, const api::ResourceClaim& claim, Symbol typed,
                       Symbol meant, Proposals& out) {
  ClaimEdit change(cluster, pod, claim);
  const std::vector<api::DeviceRequest>& requests = claim.spec.devices->requests;
  for (std::size_t request = 0; request < requests.size(); ++request) {
    for (std::size_t rank = 0; rank < demandsOf(requests[request]).size(); ++rank) {
      change.turnTo(request, rank);
      if (change.demand().deviceClassName != typed) continue;
      change.demand().deviceClassName = meant;
      change.note("deviceClassName", jsonQuoted(meant.text()));
    }
  }
  change.propose({.action = "device-class", .summary = concat("Use DeviceClass ", meant), .risk = Risk::Slight}, out);
}

}  // namespace ksched::plugins::dra
