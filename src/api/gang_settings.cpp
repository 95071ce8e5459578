#include "api/gang_settings.h"

#include <algorithm>
#include <utility>

#include "api/gang_membership.h"
#include "base/lists.h"
#include "base/text_cursor.h"

namespace ksched::api {
namespace {

const Symbol kTotalNumberAnnotation{"gang.scheduling.koordinator.sh/total-number"};
const Symbol kModeAnnotation{"gang.scheduling.koordinator.sh/mode"};
const Symbol kMatchPolicyAnnotation{"gang.scheduling.koordinator.sh/match-policy"};
const Symbol kOtherMatchPolicyAnnotation{"pod-group.scheduling.sigs.k8s.io/match-policy"};
const Symbol kWaitingTimeAnnotation{"gang.scheduling.koordinator.sh/waiting-time"};
const Symbol kGroupsAnnotation{"gang.scheduling.koordinator.sh/groups"};

template <class Enum>
std::optional<Enum> parseSetting(Symbol text) {
  return parseEnum<Enum>(text.text());
}

std::optional<std::int32_t> parseCount(Symbol text) {
  const std::optional<std::int64_t> number = parseInteger(text.text());
  if (!number || !std::in_range<std::int32_t>(*number)) return std::nullopt;
  return static_cast<std::int32_t>(*number);
}

std::optional<Duration> parseWaitingTime(Symbol text) { return parseDuration(text.text()); }

// A JSON list of names. The only escape that a name can need is `\/`.
std::optional<std::vector<Symbol>> parseGangList(Symbol list) {
  TextCursor in(list.text());
  std::vector<Symbol> names;
  if (!in.take("[")) return std::nullopt;
  while (!in.take("]")) {
    if ((!names.empty() && !in.take(",")) || !in.take("\"")) return std::nullopt;
    names.emplace_back(join(split(in.takeUntil('"'), "\\/"), "/"));
    if (!in.take("\"")) return std::nullopt;
  }
  return in.atEnd() ? std::optional(std::move(names)) : std::nullopt;
}

// Nothing if the key is absent, empty or invalid.
template <class Parse>
auto readSetting(const Labels& source, Symbol key, Parse parse, std::string_view fault,
                 std::vector<std::string>& faults) -> decltype(parse(key)) {
  const Symbol text = source.get(key);
  if (text.empty()) return std::nullopt;
  auto value = parse(text);
  if (!value) faults.push_back(concat(key, ' ', goQuoted(text.text()), " is not ", fault));
  return value;
}

GangSettings commonSettings(const Object& source, Symbol gang, std::int32_t minMember,
                            std::vector<std::string>& faults) {
  const Labels& annotations = *source.metadata.annotations;
  GangSettings settings;
  settings.minMember = minMember;

  const auto total = readSetting(annotations, kTotalNumberAnnotation, parseCount,
                                 "a 32-bit whole number, so the minimum stands for it", faults);
  settings.totalNumber = total.value_or(0) == 0 ? minMember : std::max(*total, minMember);
  settings.mode = readSetting(annotations, kModeAnnotation, parseSetting<GangMode>,
                              "Strict or NonStrict, so the gang is Strict", faults)
                      .value_or(GangMode::Strict);
  const bool hasOwnPolicy = !annotations.get(kMatchPolicyAnnotation).empty();
  settings.matchPolicy =
      readSetting(annotations, hasOwnPolicy ? kMatchPolicyAnnotation : kOtherMatchPolicyAnnotation, parseMatchPolicy,
                  "once-satisfied, only-waiting or waiting-and-running, so the default policy applies", faults);

  settings.groups = readSetting(annotations, kGroupsAnnotation, parseGangList,
                                "a JSON list of namespace/name, so the gang stands alone", faults)
                        .value_or(std::vector<Symbol>());
  if (settings.groups.empty()) settings.groups.emplace_back(toString(NamespacedName{source.metadata.ns, gang}));
  std::sort(settings.groups.begin(), settings.groups.end(), ByText());
  settings.groupId = Symbol(join(settings.groups, ","));
  return settings;
}

}  // namespace

std::optional<MatchPolicy> parseMatchPolicy(Symbol text) { return parseSetting<MatchPolicy>(text); }

bool isGroupSetting(Symbol annotation) {
  return contains(std::array{kTotalNumberAnnotation, kModeAnnotation, kMatchPolicyAnnotation,
                             kOtherMatchPolicyAnnotation, kGroupsAnnotation},
                  annotation);
}

std::optional<GangSettings> gangSettings(const Pod& pod, std::vector<std::string>& faults) {
  if (!pod.labels().get(kKoordinatorPodGroupLabel).empty()) return std::nullopt;
  const Labels& annotations = *pod.metadata.annotations;
  const bool labelled = !pod.labels().get(kLightweightMinimumLabel).empty();
  const auto minimum =
      readSetting(labelled ? pod.labels() : annotations, labelled ? kLightweightMinimumLabel : kGangMinimumAnnotation,
                  parseCount, "a 32-bit whole number, so this pod gives its gang no settings", faults);
  if (!minimum) return std::nullopt;

  GangSettings settings = commonSettings(pod, gangName(pod, Dialect::Koordinator), *minimum, faults);
  const auto wait = readSetting(annotations, kWaitingTimeAnnotation, parseWaitingTime,
                                "a duration such as 30s, so the default timeout applies", faults);
  if (wait && wait->nanos > 0) settings.waitingTime = wait;
  return settings;
}

GangSettings gangSettings(const KoordinatorPodGroup& group, std::vector<std::string>& faults) {
  GangSettings settings = commonSettings(group, group.metadata.name, group.spec.minMember, faults);
  if (const std::int32_t wait = group.spec.scheduleTimeoutSeconds.value_or(0); wait > 0) {
    settings.waitingTime = seconds(wait);
  }
  return settings;
}

}  // namespace ksched::api
