#include "actors/karpenter/requirements.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "base/lists.h"
#include "base/text.h"

namespace ksched::karpenter {

namespace {

bool inBounds(const Allowed& allowed, Symbol value) {
  if (!allowed.least && !allowed.most) return true;
  const std::optional<std::int64_t> number = parseInteger(value.text());
  return number && *number >= allowed.least.value_or(*number) && *number <= allowed.most.value_or(*number);
}

Symbol stableKey(Symbol key) {
  static const api::Labels kStable{
      {Symbol("failure-domain.beta.kubernetes.io/zone"), Symbol("topology.kubernetes.io/zone")},
      {Symbol("failure-domain.beta.kubernetes.io/region"), Symbol("topology.kubernetes.io/region")},
      {Symbol("topology.ebs.csi.aws.com/zone"), Symbol("topology.kubernetes.io/zone")},
      {Symbol("beta.kubernetes.io/arch"), Symbol("kubernetes.io/arch")},
      {Symbol("beta.kubernetes.io/os"), Symbol("kubernetes.io/os")},
      {Symbol("beta.kubernetes.io/instance-type"), Symbol("node.kubernetes.io/instance-type")}};
  const Symbol* stable = kStable.find(key);
  return stable != nullptr ? *stable : key;
}

Allowed allowedBy(const api::PoolRequirement& one) {
  using enum api::PoolOperator;
  Allowed allowed = one.op == In || one.op == NotIn ? Allowed::only(one.values) : Allowed();
  allowed.complement = one.op != In && one.op != DoesNotExist;
  allowed.minValues = one.minValues;
  const std::int64_t bound = std::clamp<std::int64_t>(
      one.values.empty() ? 0 : parseInteger(one.values[0].text()).value_or(0), INT64_MIN + 1, INT64_MAX - 1);
  if (one.op == Gt || one.op == Gte) allowed.least = bound + (one.op == Gt ? 1 : 0);
  if (one.op == Lt || one.op == Lte) allowed.most = bound - (one.op == Lt ? 1 : 0);
  return allowed;
}

bool isUndefined(const Requirements& node, Symbol key, const Allowed& wanted, const OpenKeys& open) {
  return !node.contains(key) && !wanted.bearsAbsence() && !contains(open, key);
}

std::string typoHint(const Requirements& node, Symbol key, OpenKeys known) {
  const auto suffix = [](Symbol name) { return name.text().substr(name.text().find('/') + 1); };
  for (const auto& entry : node) known.push_back(entry.first);
  for (const Symbol other : known) {
    if (other.text().find(key.text()) != std::string_view::npos || other.text().ends_with(suffix(key)))
      return concat(" (typo of ", goQuoted(other.text()), "?)");
  }
  return "";
}

}  // namespace

Allowed Allowed::only(std::vector<Symbol> values) {
  sortUnique(values, ByText());
  return {.complement = false, .values = std::move(values)};
}

bool Allowed::has(Symbol value) const { return contains(values, value) != complement && inBounds(*this, value); }

api::PoolOperator Allowed::op() const {
  using enum api::PoolOperator;
  if (complement) return values.empty() ? Exists : NotIn;
  return values.empty() ? DoesNotExist : In;
}

Allowed intersection(const Allowed& a, const Allowed& b) {
  Allowed both{.complement = a.complement && b.complement,
               .least = std::max(a.least, b.least),
               .most = a.most && b.most ? std::min(a.most, b.most) : std::max(a.most, b.most),
               .minValues = std::max(a.minValues, b.minValues)};
  if (both.least && both.most && *both.least > *both.most) return {.complement = false, .minValues = both.minValues};
  if (both.complement) {
    std::ranges::set_union(a.values, b.values, std::back_inserter(both.values), ByText());
    std::erase_if(both.values, [&](Symbol value) { return !inBounds(both, value); });
    return both;
  }
  std::ranges::copy_if((a.complement ? b : a).values, std::back_inserter(both.values),
                       [&](Symbol value) { return a.has(value) && b.has(value); });
  both.least = both.most = std::nullopt;
  return both;
}

bool agree(const Allowed& a, const Allowed& b) {
  if (a.bearsAbsence() && b.bearsAbsence()) return true;
  if (a.complement && b.complement) return !intersection(a, b).isEmpty();
  return std::ranges::any_of((a.complement ? b : a).values,
                             [&](Symbol value) { return (a.complement ? a : b).has(value); });
}

std::string toString(Symbol key, const Allowed& allowed) {
  constexpr std::size_t kMostValues = 5;
  std::string text = concat(key, ' ', nameOf(allowed.op()));
  if (!allowed.values.empty()) {
    const std::size_t shown = std::min(allowed.values.size(), kMostValues);
    text += concat(" [", join(std::span(allowed.values).first(shown), " "),
                   shown < allowed.values.size() ? concat(" and ", allowed.values.size() - shown, " others") : "", ']');
  }
  if (allowed.least) text += concat(" >=", *allowed.least);
  if (allowed.most) text += concat(" <=", *allowed.most);
  if (allowed.minValues) text += concat(" minValues ", *allowed.minValues);
  return text;
}

void require(Requirements& into, Symbol key, const Allowed& allowed) {
  Allowed& present = into[stableKey(key)];
  present = intersection(present, allowed);
}

void require(Requirements& into, const Requirements& more) {
  for (const auto& [key, allowed] : more) require(into, key, allowed);
}

void require(Requirements& into, const api::Labels& labels) {
  for (const auto& [key, value] : labels) require(into, key, Allowed::only({value}));
}

void require(Requirements& into, const std::vector<api::Requirement>& expressions) {
  for (const api::Requirement& one : expressions)
    require(into, one.key, allowedBy({one.key, *parseEnum<api::PoolOperator>(nameOf(one.op)), one.values}));
}

void require(Requirements& into, const std::vector<api::PoolRequirement>& expressions) {
  for (const api::PoolRequirement& one : expressions) require(into, one.key, allowedBy(one));
}

const OpenKeys& wellKnownKeys() {
  static const OpenKeys kKeys = [] {
    OpenKeys keys;
    for (const std::string_view name :
         split("capacity-reservation-id capacity-reservation-interruptible capacity-reservation-type "
               "instance-accelerator-count "
               "instance-accelerator-manufacturer instance-accelerator-name instance-capability-flex instance-category "
               "instance-cpu "
               "instance-cpu-manufacturer instance-cpu-sustained-clock-speed-mhz instance-ebs-bandwidth "
               "instance-encryption-in-transit-supported instance-family instance-generation instance-gpu-count "
               "instance-gpu-manufacturer instance-gpu-memory instance-gpu-name instance-hypervisor "
               "instance-local-nvme instance-memory "
               "instance-network-bandwidth instance-size instance-tenancy placement-group-id placement-group-partition",
               " ")) {
      keys.emplace_back(concat("karpenter.k8s.aws/", name));
    }
    for (const char* key : {"karpenter.sh/capacity-type", "karpenter.sh/nodepool", "kubernetes.io/arch",
                            "kubernetes.io/os", "node.kubernetes.io/instance-type", "node.kubernetes.io/windows-build",
                            "topology.k8s.aws/zone-id", "topology.kubernetes.io/region", "topology.kubernetes.io/zone"})
      keys.emplace_back(key);
    return keys;
  }();
  return kKeys;
}

bool suits(const Requirements& node, const Requirements& wanted, const OpenKeys& open) {
  return std::ranges::all_of(wanted, [&](const auto& entry) {
    const Allowed* present = node.find(entry.first);
    return present != nullptr ? agree(*present, entry.second) : !isUndefined(node, entry.first, entry.second, open);
  });
}

std::string whyUnsuited(const Requirements& node, const Requirements& wanted, const OpenKeys& open) {
  std::vector<std::string> errors;
  for (const auto& [key, allowed] : wanted) {
    if (isUndefined(node, key, allowed, open))
      return concat("label ", goQuoted(key.text()), " does not have known values", typoHint(node, key, open));
  }
  for (const auto& [key, allowed] : wanted) {
    const Allowed* present = node.find(key);
    if (present != nullptr && !agree(*present, allowed))
      errors.push_back(concat("key ", key, ", ", toString(key, allowed), " not in ", toString(key, *present)));
  }
  return join(errors, "; ");
}

}  // namespace ksched::karpenter
