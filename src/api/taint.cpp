#include "api/taint.h"

#include <algorithm>

#include "api/well_known.h"
#include "base/text.h"
#include "release/behaviour.h"

namespace ksched::api {
namespace {

bool valueMatches(const Toleration& toleration, const Taint& taint, const release::Release& release) {
  if (toleration.op == TolerationOperator::Exists) return true;
  if (toleration.op != TolerationOperator::Lt && toleration.op != TolerationOperator::Gt) {
    return toleration.value == taint.value;
  }
  const std::optional<std::int64_t> bound = canonicalInteger(toleration.value);
  const std::optional<std::int64_t> actual = canonicalInteger(taint.value);
  return release.has(release::Behaviour::TolerationsCompareNumbers) && bound && actual &&
         (toleration.op == TolerationOperator::Lt ? *actual < *bound : *actual > *bound);
}

}  // namespace

std::optional<std::int64_t> canonicalInteger(Symbol text) {
  const std::optional<std::int64_t> number = parseInteger(text.text());
  return number && text == std::to_string(*number) ? number : std::nullopt;
}

bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint, const release::Release& release) {
  return std::any_of(tolerations.begin(), tolerations.end(), [&](const Toleration& toleration) {
    return (toleration.effect == TaintEffect::Unset || toleration.effect == taint.effect) &&
           (toleration.key.empty() || toleration.key == taint.key) && valueMatches(toleration, taint, release);
  });
}

bool blocks(const Taint& taint, const std::vector<Toleration>& tolerations, const release::Release& release) {
  return taint.blocksScheduling() && !tolerates(tolerations, taint, release);
}

Taint cordonTaint() { return {kUnschedulableTaintKey, {}, TaintEffect::NoSchedule}; }

bool toleratesCordon(const std::vector<Toleration>& tolerations, const release::Release& release) {
  return tolerates(tolerations, cordonTaint(), release);
}

std::string toString(const Taint& taint) {
  return concat(taint.key, taint.value.empty() ? "" : "=", taint.value, ':', nameOf(taint.effect));
}

}  // namespace ksched::api
