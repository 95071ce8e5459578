#include "plugins/dra/allocator.h"

#include <algorithm>
#include <optional>

#include "api/well_known.h"
#include "base/lists.h"
#include "base/text.h"
#include "plugins/dra/search_forecast.h"
#include "release/behaviour.h"

namespace ksched::plugins::dra {
namespace {

using release::Behaviour;

constexpr std::int64_t kMostDevicesInClaim = 32;
// A step is the test of one device. Every node gets the first amount; the second comes out of the cycle's spare steps.
constexpr std::int64_t kFreeSteps = 20'000;
constexpr std::int64_t kMostExtraSteps = 5'000'000;
constexpr int kRetreatsBeforeForecast = 8;
// About what the real allocator manages in its ten seconds.
constexpr double kPlacementsBeforeTimeout = 2e6;

void warnOfMixedCounters(const Cycle& cycle, const DevicePool& pool, const std::vector<const DevicePool*>& pools) {
  if (pool.counters.empty() || !cycle.release.has(Behaviour::DeviceCountersMiscountAcrossDrivers)) return;
  if (std::any_of(pools.begin(), pools.end(), [&](const DevicePool* other) {
        return other != &pool && other->name == pool.name && !other->counters.empty();
      })) {
    cycle.warn("NotModelled",
               "this release mixes up the shared counters of two drivers whose pools have one name; "
               "they are counted apart here");
  }
}

void warnOfZeroShare(const Cycle& cycle, const Pick& pick) {
  if (pick.consumed.empty() || pick.device->counters.empty() || !cycle.release.has(Behaviour::DeviceSearchLeaks))
    return;
  if (std::all_of(pick.consumed.begin(), pick.consumed.end(),
                  [](const auto& entry) { return entry.second == api::Quantity(); })) {
    cycle.warn(
        "NotModelled",
        concat(pick.option->subject(),
               ": this release can draw a device's counters twice for a share of zero; they are drawn once here"));
  }
}

// Whether a device that is tried and given up can change what comes of the later ones.
bool isPathDependent(const release::Release& release, const std::vector<const DevicePool*>& pools) {
  return release.has(Behaviour::CapacityIsRecheckedByPosition) ||
         (release.has(Behaviour::DeviceSearchLeaks) &&
          std::any_of(pools.begin(), pools.end(), [](const DevicePool* pool) { return !pool->counters.empty(); }));
}

std::string selectorError(const Cycle& cycle, const Option& option, const PoolDevice& device) {
  const std::size_t index = option.firstRefusal(device);
  const cel::Answer answer = option.selectors[index]->answer(device);
  const std::optional<std::size_t> own = option.ownSelector(index);
  const std::string selector = own ? concat("claim ", toString(option.claim->key()), ": selector #", *own)
                                   : concat("class ", option.demand->deviceClassName, ": selector #", index);
  if (answer.kind == cel::Answer::Kind::NotModelled) {
    std::string text = concat(selector, ": CEL is not modelled: ", answer.text);
    cycle.warn("NotModelled", text);
    return text;
  }
  if (!cycle.release.has(Behaviour::SelectorErrorsNameDevice)) {
    return concat(selector, ": CEL runtime error: ", answer.text);
  }
  constexpr std::string_view kAdvice =
      ". consider using CEL optional chaining (.? followed by orValue()) or guarding the check with has() for "
      "optional fields";
  return concat(selector, " on device ", toString(device.id), ": CEL runtime error: ", answer.text,
                answer.missingKey() ? kAdvice : "");
}

// A depth-first search on one node: requests in order, for each its options in order, for each the devices in order.
class Search {
 public:
  Search(const Cycle& cycle, const Plan& plan, NodeId node, std::int64_t steps)
      : cycle_(cycle),
        release_(cycle.release),
        plan_(plan),
        node_(node),
        pools_(cycle.cluster.index<DeviceCatalog>().poolsOn(node).pools),
        pathDependent_(isPathDependent(release_, pools_)),
        picker_(cycle.cluster, node),
        stepsLeft_(steps) {}

  Allocation run() {
    listCandidates();
    const Step step = checkPools() && checkRequests() ? meet(0) : Step::Stopped;
    if (step == Step::Found) return {.picks = picker_.picks()};
    if (step == Step::TooMany) return {Code::Error, "allocation max size exceeded"};
    if (ending_) return *ending_;
    const bool invalid = std::any_of(pools_.begin(), pools_.end(), [&](const DevicePool* pool) {
      return !pool->invalidity.empty() && picker_.skips(*pool);
    });
    return {.code = Code::UnschedulableAndUnresolvable,
            .reason = std::string(invalid ? "invalid resource pools were encountered" : kClaimsDoNotFit),
            .exhausted = true,
            .lasting = !invalid && !pathDependent_,
            .misled = picker_.misled()};
  }

  std::int64_t stepsLeft() const { return stepsLeft_; }

 private:
  // TooMany: this way would give a claim more devices than it can hold. Stopped: see `ending_`; unset means no fit.
  enum class Step : std::uint8_t { Found, Failed, TooMany, Stopped };

  Step stop(Code code, std::string reason) {
    ending_ = {code, std::move(reason)};
    return Step::Stopped;
  }
  bool refuse(std::string reason, Code code = Code::Error) {
    stop(code, std::move(reason));
    return false;
  }

  void listCandidates() {
    for (const DevicePool* pool : pools_) {
      if (picker_.skips(*pool)) continue;
      if (!pool->invalidity.empty()) {
        fatalPool_ = pool;
        return;
      }
      for (const PoolDevice& device : pool->devices) candidates_.push_back({pool, &device});
    }
  }

  bool checkPools() {
    for (const DevicePool* pool : pools_) {
      if (!pool->unmodelled.empty()) {
        cycle_.warn("NotModelled", pool->unmodelled);
        return refuse(pool->unmodelled);
      }
      warnOfMixedCounters(cycle_, *pool, pools_);
    }
    return true;
  }

  // What the allocator checks before it searches.
  bool checkRequests() {
    auto request = plan_.requests.begin();
    for (std::size_t claim = 0; claim < plan_.claims.size(); ++claim) {
      std::int64_t total = 0;
      for (; request != plan_.requests.end() && request->front().claimIndex == claim; ++request) {
        std::int64_t fewest = INT64_MAX;
        for (const Option& option : *request) {
          if (!checkFeatures(option) || (option.wantsAll() && !listAll(option))) return false;
          fewest = std::min(fewest, countOf(option));
        }
        total = std::min(total, INT64_MAX - fewest) + fewest;
      }
      if (!checkClaim(*plan_.claims[claim], total)) return false;
    }
    return true;
  }

  bool checkFeatures(const Option& option) {
    if (option.demand->adminAccess && !release_.has(Behaviour::DeviceAdminAccess)) {
      return refuse(concat(option.subject(), ": admin access is requested, but the feature is disabled"));
    }
    if (option.wantsAll() && option.rank() > 0 && !release_.has(Behaviour::AllDevicesWorksAsAlternative)) {
      cycle_.warn("NotModelled", concat(option.subject(),
                                        ": this release confuses a later alternative that asks for "
                                        "all devices with the first; that is not modelled"));
    }
    return true;
  }

  bool checkClaim(const api::ResourceClaim& claim, std::int64_t fewestDevices) {
    if (fewestDevices > kMostDevicesInClaim) {
      return refuse(concat("claim ", toString(claim.key()), ": number of requested devices ", fewestDevices,
                           " exceeds the claim limit of ", kMostDevicesInClaim));
    }
    const std::vector<api::DeviceConstraint>& constraints = claim.spec.devices->constraints;
    for (std::size_t i = 0; i < constraints.size(); ++i) {
      if (!constraints[i].isDistinct()) continue;
      if (!constraints[i].distinctAttribute.empty() && release_.has(Behaviour::ConsumableCapacity)) continue;
      return refuse(concat("claim ", toString(claim.key()), ", constraint #", i,
                           ": empty constraint (unsupported constraint type?)"));
    }
    return true;
  }

  bool listAll(const Option& option) {
    everything_.resize(plan_.optionCount);
    for (const DevicePool* pool : pools_) {
      if (pool->flawed()) return refuseAll(option, *pool);
      for (const PoolDevice& device : pool->devices) {
        if (picker_.selection(option, device) == Hurdle::SelectorFailed) {
          stopAtSelector(option, device);
          return false;
        }
        if (!picker_.countsTowardsAll(option, device)) continue;
        everything_[option.number].push_back({pool, &device});
        if (!device.counters.empty() && release_.has(Behaviour::AllDevicesCrashesOnCounters)) {
          warnOfCrash(option, "a request for all devices comes to one that consumes counters");
        }
      }
    }
    return true;
  }

  void warnOfCrash(const Option& option, std::string_view when) const {
    cycle_.warn("NotModelled", concat(option.subject(), ": this release's scheduler crashes when ", when,
                                      "; the answer is as if it did not"));
  }

  bool refuseAll(const Option& option, const DevicePool& pool) {
    const bool nodeOnly = pool.incomplete && release_.has(Behaviour::IncompletePoolOnlyRejectsNode);
    if (nodeOnly) cycle_.warn("NotModelled", "this release's wording for a pool that is being updated is not known");
    return refuse(concat(option.subject(), ": asks for all devices, but resource pool ", pool.driver, '/', pool.name,
                         " is currently ", pool.incomplete ? "being updated" : "invalid"),
                  nodeOnly ? Code::UnschedulableAndUnresolvable : Code::Error);
  }

  Step stopAtSelector(const Option& option, const PoolDevice& device) {
    ending_ = {.code = Code::Error,
               .reason = selectorError(cycle_, option, device),
               .failedOption = &option,
               .failedDevice = &device};
    return Step::Stopped;
  }

  std::int64_t countOf(const Option& option) const {
    return option.wantsAll() ? std::ssize(everything_[option.number]) : option.demand->count;
  }

  // Meets the request at `index` and all after it.
  Step meet(std::size_t index) {
    if (index == plan_.requests.size()) return Step::Found;
    const Request& request = plan_.requests[index];
    const std::size_t claim = request.front().claimIndex;
    const std::int64_t held = std::count_if(picker_.picks().begin(), picker_.picks().end(),
                                            [claim](const Pick& pick) { return pick.option->claimIndex == claim; });
    // Too many devices for a later claim only sends the search back to the claim before.
    Step worst = held == 0 && claim > 0 ? Step::Failed : Step::TooMany;
    for (const Option& option : request) {
      if (countOf(option) > kMostDevicesInClaim - held) continue;
      const Step step = countOf(option) == 0 ? Step::Failed : fill(index, option, 0, 0);
      if (step == Step::Found || step == Step::Stopped) return step;
      if (step == Step::Failed) worst = step;
    }
    return worst;
  }

  // The option has `have` devices. Finds the next among the candidates from `first` on.
  Step fill(std::size_t index, const Option& option, std::int64_t have, std::size_t first) {
    if (have == countOf(option)) return meet(index + 1);
    if (picker_.picks().size() == kMostPicks) return giveUp();
    if (option.wantsAll()) return fillWithAll(index, option, have);
    for (std::size_t at = first; at < candidates_.size(); ++at) {
      if (--stepsLeft_ < 0) return giveUp();
      const PoolDevice& device = *candidates_[at].device;
      const Hurdle hurdle = picker_.hurdle(option, candidates_[at]);
      if (hurdle == Hurdle::SelectorFailed) return stopAtSelector(option, device);
      if (!take(option, candidates_[at], have, hurdle)) continue;
      const Step step = fill(index, option, have + 1, resumeAt(option, at));
      if (step == Step::Found) return step;
      picker_.unpick();
      if (step != Step::Failed) return step;
      if (++retreats_ == kRetreatsBeforeForecast && isHopeless()) return Step::Stopped;
    }
    if (fatalPool_ == nullptr) return Step::Failed;
    return stop(Code::Error, concat("pool ", fatalPool_->name, " is invalid: ", fatalPool_->invalidity));
  }

  // Picks the candidate as the option's next device, if its hurdle and a closing test of capacity allow.
  bool take(const Option& option, Candidate candidate, std::int64_t have, Hurdle hurdle) {
    if (hurdle != Hurdle::None) {
      picker_.passOver(option, candidate, hurdle);
      return false;
    }
    if (!picker_.pick(option, candidate, recheckedFor(option, *candidate.device, have))) return false;
    warnOfZeroShare(cycle_, picker_.picks().back());
    return true;
  }

  // The device whose capacity that test reads; null if it would only repeat an earlier one. 1.34 takes the device's
  // position in the request for its position in the slice.
  const PoolDevice* recheckedFor(const Option& option, const PoolDevice& device, std::int64_t have) const {
    if (!release_.has(Behaviour::CapacityIsRecheckedByPosition)) return option.wantsAll() ? &device : nullptr;
    const PoolDevice* firstOfSlice = &device - (device.spec - device.slice->devices->data());
    if (have < std::ssize(*device.slice->devices)) return firstOfSlice + have;
    warnOfCrash(option, "a request takes more devices than the slice of the latest one has");
    return &device;
  }

  // Older allocators start over for each device. That changes the answer only where they may take a shared device
  // twice, where they forget the values of a distinctAttribute, or where each try leaves traces.
  std::size_t resumeAt(const Option& option, std::size_t picked) const {
    if (!release_.has(Behaviour::DeviceSearchTriesEveryOrder)) return picked + 1;
    const bool distinct = std::any_of(option.constraints.begin(), option.constraints.end(),
                                      [](const auto* constraint) { return constraint->isDistinct(); });
    return distinct || pathDependent_ ? 0 : picked;
  }

  Step fillWithAll(std::size_t index, const Option& option, std::int64_t have) {
    if (--stepsLeft_ < 0) return giveUp();
    const Candidate candidate = everything_[option.number][static_cast<std::size_t>(have)];
    const Hurdle hurdle = picker_.admission(option, candidate);
    if (hurdle == Hurdle::Constraint) {
      return stop(Code::Error, concat(option.subject(), ": cannot add device ", toString(candidate.device->id),
                                      " because a claim constraint would not be satisfied"));
    }
    if (!take(option, candidate, have, hurdle)) return Step::Failed;
    const Step step = fill(index, option, have + 1, 0);
    if (step != Step::Found) picker_.unpick();
    return step;
  }

  bool isHopeless() const {
    const Forecast outlook = forecast(cycle_.cluster, node_, plan_, candidates_);
    if (fatalPool_ != nullptr || !outlook.hopeless) return false;
    if (outlook.placements > kPlacementsBeforeTimeout) {
      cycle_.warn("NotModelled",
                  "the claims do not fit some nodes, but the real allocator tries so many choices there "
                  "that it may say \"timed out trying to allocate devices\"");
    }
    return true;
  }

  Step giveUp() {
    cycle_.warn("NotModelled",
                "the search for devices was cut short and is reported as the real allocator's timeout; "
                "the real one may get further");
    constexpr std::string_view kTimedOut = "timed out trying to allocate devices";
    if (!release_.has(Behaviour::DeviceSearchTimeoutIsError))
      return stop(Code::UnschedulableAndUnresolvable, concat(kTimedOut));
    return stop(Code::Error, concat("node ", cycle_.cluster.nodeName(node_), ": ", kTimedOut));
  }

  const Cycle& cycle_;
  const release::Release& release_;
  const Plan& plan_;
  NodeId node_;
  const std::vector<const DevicePool*>& pools_;
  std::vector<Candidate> candidates_;
  const DevicePool* fatalPool_ = nullptr;           // follows the candidates; to reach it is an error
  std::vector<std::vector<Candidate>> everything_;  // for each option that wants all devices
  bool pathDependent_;
  DevicePicker picker_;
  std::int64_t stepsLeft_;
  int retreats_ = 0;
  std::optional<Allocation> ending_;
};

}  // namespace

Allocation Allocator::allocate(const Plan& plan, NodeId node) {
  const std::int64_t extra = std::min(spareSteps_, kMostExtraSteps);
  Search search(cycle_, plan, node, kFreeSteps + extra);
  Allocation allocation = search.run();
  spareSteps_ -= extra - std::clamp<std::int64_t>(search.stepsLeft(), 0, extra);
  return allocation;
}

api::AllocationResult allocationResult(const Allocation& allocation, std::size_t claimIndex, Symbol nodeName) {
  api::AllocationResult result;
  api::NodeSelectorTerm reach;
  bool local = false;
  for (const Pick& pick : allocation.picks) {
    if (pick.option->claimIndex != claimIndex) continue;
    const PoolDevice& device = *pick.device;
    result.results.push_back({pick.option->name, device.id, pick.option->demand->adminAccess,
                              pick.shared ? Symbol("shared") : Symbol(), pick.consumed, device.spec->bindingConditions,
                              device.spec->bindingFailureConditions});
    local = local || !device.reach().nodeName.empty() || device.spec->bindsToNode;
    for (const api::NodeSelectorTerm& term : device.reach().nodeSelector->nodeSelectorTerms) {
      for (const api::Requirement& requirement : term.matchExpressions) addOnce(reach.matchExpressions, requirement);
      for (const api::Requirement& requirement : term.matchFields) addOnce(reach.matchFields, requirement);
    }
  }
  if (local) reach = {.matchFields = {{api::kNodeNameField, api::SelectorOperator::In, {nodeName}}}};
  if (!reach.empty()) result.nodeSelector = api::NodeSelector{{std::move(reach)}};
  return result;
}

}  // namespace ksched::plugins::dra
