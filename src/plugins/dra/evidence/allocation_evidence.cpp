// Why DynamicResources turns down a node.
#include <optional>
#include <set>

#include "base/phrases.h"
#include "base/text.h"
#include "evidence/change.h"
#include "evidence/evidence.h"
#include "evidence/wording.h"
#include "framework/cycle.h"
#include "plugins/dra/device_filter.h"
#include "plugins/dra/evidence/claim_edits.h"
#include "plugins/dra/evidence/device_proposals.h"
#include "plugins/dra/evidence/device_shortage.h"
#include "plugins/dra/evidence/selector_failure.h"
#include "plugins/dra/search_plan.h"

namespace ksched::plugins::dra {
namespace {

// Each request would find its devices if it were alone, or if it were not for a constraint.
class Clash final : public Cause {
 public:
  Clash(const Cycle& cycle, const Plan& plan, bool misled)
      : Cause(Topic::Room), cycle_(cycle), plan_(plan), misled_(misled) {}

  std::string label(Obstacles /*obstacles*/) const override {
    std::set<std::string> rules;
    for (const api::ResourceClaim* claim : plan_.claims) {
      for (const api::DeviceConstraint& constraint : claim->spec.devices->constraints) {
        rules.insert(concat(constraint.isDistinct() ? "distinct " : "the same ", constraint.attribute()));
      }
    }
    return concat("too few free devices ", rules.empty() ? "for all its requests" : "with ",
                  someOf({rules.begin(), rules.end()}));
  }
  std::string onNode(const Obstacle& obstacle) const override {
    std::vector<std::string> parts;
    for (const Request& request : plan_.requests) {
      for (const Option& option : request) {
        const Census census(cycle_.cluster, obstacle.node, option);
        parts.push_back(concat(option.name, " needs ", census.needed(), " and has ", census.free, " to choose from"));
      }
    }
    return concat(label({}), " (", someOf(parts, 4), ')');
  }
  std::string stops(const Stopped& stopped) const override {
    return concat(stopped.nodes("has", "have"), ' ',
                  stopped.obstacles.size() == 1 ? onNode(stopped.obstacles[0]) : label({}));
  }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    if (!misled_) return;
    out.sentences.emplace_back(
        "This release's allocator miscounts devices that it tries and gives up, which may be why.");
  }
  void propose(const Obstacle& obstacle, Proposals& out) const override {
    for (const api::ResourceClaim* claim : plan_.claims) {
      proposeRemakingClaim(cycle_.cluster, cycle_.pod, *claim, out);
      proposeDroppingConstraints(cycle_, *claim, out);
    }
    for (const Request& request : plan_.requests) {
      const Census census(cycle_.cluster, obstacle.node, request.back());
      proposeFreeingDevices(cycle_, census, census.free + 1, out);
      proposeFewerDevices(cycle_, plan_, obstacle.node, census, out);
    }
  }

  bool shapeNewNode(const Obstacle& /*obstacle*/, AddNodes& /*out*/) const override { return true; }

 private:
  const Cycle& cycle_;
  const Plan& plan_;
  bool misled_;
};

class AllocatedElsewhere final : public Cause {
 public:
  AllocatedElsewhere(const Cycle& cycle, const api::ResourceClaim& claim)
      : Cause(Topic::Volume), cycle_(cycle), claim_(claim) {}

  std::string label(Obstacles /*obstacles*/) const override {
    return concat("claim ", claim_.metadata.name, " is allocated elsewhere");
  }
  std::string stops(const Stopped& /*stopped*/) const override {
    const api::NodeSelector& reach = *claim_.status.allocation->nodeSelector;
    std::vector<NodeId> nodes;
    cycle_.cluster.allNodes().forEach([&](NodeId node) {
      if (isReachable(cycle_.cluster, claim_, node)) nodes.push_back(node);
    });
    return concat("its claim ", claim_.metadata.name, " is already allocated, and its devices can be used ",
                  nodes.empty() ? concat("only where ", toString(reach), ", which is no node")
                                : "from " + onlyNodes(cycle_.cluster, nodes));
  }
  std::string narrows(std::span<const NodeId> left) const override {
    return concat("its claim ", claim_.metadata.name, " is already allocated, which ties it to ",
                  namesOrCount(cycle_.cluster, left));
  }
  void addBackground(Obstacles /*obstacles*/, Background& out) const override {
    std::vector<std::string> others;
    for (const api::ClaimConsumer& consumer : claim_.status.reservedFor) {
      if (isPod(consumer, cycle_.pod)) continue;
      others.push_back(concat(consumer.name, consumer.name == cycle_.pod.metadata.name ? " (an earlier one)" : ""));
    }
    out.sentences.push_back(
        others.empty()
            ? concat("No other pod uses claim ", claim_.metadata.name, ", so the scheduler can free it and try again.")
            : concat("It shares claim ", claim_.metadata.name, others.size() == 1 ? " with pod " : " with pods ",
                     someOf(others), '.'));
  }

 private:
  const Cycle& cycle_;
  const api::ResourceClaim& claim_;
};

// The alternative that comes nearest; unset if one fits.
std::optional<Census> nearestMiss(const Cluster& cluster, NodeId node, const Request& request) {
  std::optional<Census> nearest;
  for (const Option& option : request) {
    Census census(cluster, node, option);
    if (census.lack() == Census::Lack::Nothing) return std::nullopt;
    const auto nearness = [](const Census& of) { return std::pair(of.lack(), of.free - of.needed()); };
    if (!nearest || nearness(census) > nearness(*nearest)) nearest.emplace(std::move(census));
  }
  return nearest;
}

void addShortage(const Cycle& cycle, const Plan& plan, const Census& census, Evidence& out) {
  const Census::Lack lack = census.isUnsuited() ? Census::Lack::Count : census.lack();
  const Symbol taint = lack == Census::Lack::Taint ? census.taint->taint.key : Symbol();
  const Symbol subject(concat(census.option.claim->metadata.name, ' ', census.option.name, ' ', taint));
  out.add<Shortage>({subject, static_cast<std::uint64_t>(lack)}, {.shortfall = census.shortfall()}, cycle, plan,
                    census);
}

void explainAllocation(const Cycle& cycle, const Plan& plan, NodeId node, const Allocation& failed, Evidence& out) {
  if (failed.failedOption != nullptr)
    return explainSelectorFailure(cycle, *failed.failedOption, *failed.failedDevice, out);
  if (!failed.exhausted) return out.fact(failed.reason);
  bool explained = false;
  for (const Request& request : plan.requests) {
    if (const std::optional<Census> census = nearestMiss(cycle.cluster, node, request)) {
      addShortage(cycle, plan, *census, out);
      explained = true;
    }
  }
  if (!explained)
    out.add<Clash>({Symbol(failed.misled ? "misled" : ""), plan.requests.size()}, {.shortfall = 0.5}, cycle, plan,
                   failed.misled);
}

void explainUnavailableClaim(const Cycle& cycle, const api::ResourceClaim& claim, Evidence& out) {
  if (bindingOf(claim, cycle.release) == Binding::Failed) {
    return out.fact(concat("a device of claim ", claim.metadata.name, " reports that it failed to attach"));
  }
  out.add<AllocatedElsewhere>({claim.metadata.name}, {}, cycle, claim);
}

}  // namespace

void DeviceFilter::explain(NodeId node, const Occupancy& /*occupancy*/, Evidence& out) const {
  if (const api::ResourceClaim* leftover = extended_.leftover()) {
    return out.fact(
        concat("claim ", leftover->metadata.name, " is left over from an earlier attempt; the scheduler deletes it"));
  }
  if (const Symbol lacking = extended_.lackingOn(node); !lacking.empty()) {
    out.fact(concat("no ", lacking, ", and no DeviceClass stands for it"), Topic::Hardware);
  }
  for (const api::ResourceClaim* claim : claims_) {
    if (!isAvailable(*claim, node)) explainUnavailableClaim(cycle_, *claim, out);
  }
  const Allocation& allocation = allocationOn(node);
  if (allocation.code != Code::Success) explainAllocation(cycle_, planOn(node), node, allocation, out);
}

}  // namespace ksched::plugins::dra
