#include "actors/knative/policy.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <string>

#include "actors/knative/plugin_args.h"
#include "base/phrases.h"
#include "base/text.h"

namespace ksched::knative {
namespace {

constexpr std::string_view kMaxSkew = "MaxSkew";
constexpr std::uint64_t kHighestBrokerWeight = 10;

class PolicyCompiler {
 public:
  PolicyCompiler(std::string_view source, Warnings& warnings) : source_(source), warnings_(warnings) {}

  Policy compile(const api::VPodPolicy& lists) {
    for (const api::VPodPlugin& plugin : lists.predicates) addPredicate(plugin);
    for (const api::VPodPlugin& plugin : lists.priorities) addPriority(plugin);
    policy_.listsPriorities = !lists.priorities.empty();
    if (!idleSkews_.empty()) {
      warn("IdleMaxSkew", concat("the MaxSkew of ", listed(idleSkews_),
                                 " changes nothing: only the EvenPodSpread predicate enforces a skew"));
    }
    return policy_;
  }

 private:
  void addPredicate(const api::VPodPlugin& plugin) {
    const std::optional<PredicateRule> rule = ruleOf<PredicateRule>(plugin, "predicate");
    if (!rule) return;
    std::optional<std::int64_t> limit = 0;
    if (rule == PredicateRule::EvenPodSpread) limit = argument(plugin, kMaxSkew);
    if (rule == PredicateRule::NoMaxResourceCount) limit = argument(plugin, "NumPartitions");
    policy_.predicates.push_back({*rule, limit.has_value(), limit.value_or(0)});
  }

  void addPriority(const api::VPodPlugin& plugin) {
    const std::optional<PriorityRule> rule = ruleOf<PriorityRule>(plugin, "priority");
    if (!rule) return;
    const bool byOrdinal = rule == PriorityRule::LowestOrdinal || rule == PriorityRule::RemoveHighestOrdinal;
    const std::optional<std::int64_t> skew = byOrdinal ? 0 : argument(plugin, kMaxSkew);
    if (skew.value_or(0) != 0) idleSkews_.push_back(concat("priority ", plugin.name));
    if (policy_.has(*rule)) warn("RepeatedPriority", concat(plugin.name, " is listed twice; the last weight counts"));
    if (plugin.weight == 0) warn("PriorityWeight", concat(plugin.name, " has no weight, so it changes nothing"));
    if (plugin.weight > kHighestBrokerWeight) {
      warn("PriorityWeight",
           concat(plugin.name, " has a weight above 10, which eventing-kafka-broker does not accept"));
    }
    for (Priority& earlier : policy_.priorities) earlier.superseded = earlier.superseded || earlier.rule == rule;
    policy_.priorities.push_back({*rule, skew.has_value(), plugin.weight});
  }

  template <class Rule>
  std::optional<Rule> ruleOf(const api::VPodPlugin& plugin, std::string_view list) {
    if (const std::optional<Rule> rule = parseEnum<Rule>(plugin.name.text())) return rule;
    constexpr auto kNames = namesOf(Rule{});
    warn("UnknownVPodPlugin", concat("there is no ", list, ' ', goQuoted(plugin.name.text()), ", so it is skipped",
                                     didYouMean(nearSpellings(plugin.name.text(), {kNames.begin(), kNames.end()}, 1))));
    return std::nullopt;
  }

  std::optional<std::int64_t> argument(const api::VPodPlugin& plugin, std::string_view key) {
    const std::int64_t max =
        key == kMaxSkew ? std::numeric_limits<std::int32_t>::max() : std::numeric_limits<std::int64_t>::max();
    const std::optional<std::int64_t> value = plugin.args ? readArgument(plugin.args->text(), key, max) : std::nullopt;
    if (value) return value;
    const std::string fault = plugin.args          ? concat("Args that are not an object with the one integer ", key)
                              : plugin.argsNotText ? "Args that are not a string"
                                                   : "no Args";
    warn("InvalidPluginArgs",
         concat(plugin.name, " has ", fault, R"(, so it fails every time; write "Args": "{\")", key, R"(\": 2}")"));
    return std::nullopt;
  }

  void warn(const char* code, std::string_view message) { warnings_.push_back({code, concat(source_, ": ", message)}); }

  std::string_view source_;
  Warnings& warnings_;
  Policy policy_;
  std::vector<std::string> idleSkews_;
};

}  // namespace

const Predicate* Policy::find(PredicateRule rule) const {
  for (const Predicate& predicate : predicates) {
    if (predicate.rule == rule) return &predicate;
  }
  return nullptr;
}

bool Policy::has(PriorityRule rule) const {
  return std::any_of(priorities.begin(), priorities.end(), [&](const Priority& listed) { return listed.rule == rule; });
}

Policy compile(const api::VPodPolicy& lists, std::string_view source, Warnings& warnings) {
  return PolicyCompiler(source, warnings).compile(lists);
}

}  // namespace ksched::knative
