#include "load/schema.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <string>
#include <utility>

#include "base/lists.h"
#include "base/phrases.h"
#include "base/text.h"

namespace ksched::load {
namespace {

constexpr std::size_t kMostMembers = 128;

void* memberOf(void* value, const ErasedField& field) { return static_cast<char*>(value) + field.offset; }
const void* memberOf(const void* value, const ErasedField& field) {
  return static_cast<const char*>(value) + field.offset;
}

// Fields that decide where a pod goes, and that a slip of indentation often moves.
bool isOftenMisplaced(std::string_view name) {
  constexpr std::array<std::string_view, 13> kNames{
      "affinity",     "nodeAffinity", "podAffinity",   "podAntiAffinity",   "topologySpreadConstraints",
      "nodeSelector", "tolerations",  "schedulerName", "priorityClassName", "containers",
      "requests",     "taints",       "matchLabels"};
  return contains(kNames, name);
}

}  // namespace

void Schema::add(ErasedField field) {
  const std::size_t dot = field.name.find('.');
  assert(members_.size() + 1 < kMostMembers);
  if (dot == std::string_view::npos) return members_.push_back({std::move(field)});
  const std::string_view name = field.name.substr(0, dot);
  auto group = std::find_if(members_.begin(), members_.end(), [name](const Member& m) { return m.field.name == name; });
  if (group == members_.end()) {
    group = members_.insert(group, {{.name = name, .alias = true}, std::make_shared<Schema>(initial_)});
  }
  assert(group->group != nullptr);
  group->field.alias = group->field.alias && field.alias;
  field.name.remove_prefix(dot + 1);
  group->group->add(std::move(field));
}

void Schema::addFirst(ErasedField field) { members_.insert(members_.begin(), {std::move(field)}); }

void Schema::read(Decoder& from, void* value) const {
  const bool wasStrict = std::exchange(from.strict, from.strict || strict_);
  std::bitset<kMostMembers> seen;
  from.in.fields([&](std::string_view name) {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const Member& member = members_[i];
      const std::string_view known = member.field.name;
      if (known.size() != name.size() || known[0] != name[0] || known != name) continue;
      if (seen[i]) {
        from.remarkOnDuplicate(name);
        reset(member, value);
      }
      seen[i] = true;
      if (member.field.required && !from.stored && from.in.isNull()) from.in.fail("a value is required");
      return readMember(member, from, value);
    }
    if (from.strict || !from.stored) reportUnknown(from, name);
  });
  from.strict = wasStrict;
  for (std::size_t i = 0; !from.stored && i < members_.size(); ++i) {
    if (members_[i].field.required && !seen[i]) from.in.fail(concat(members_[i].field.name, " is missing"));
  }
  if (afterRead_) afterRead_(from, value);
}

void Schema::readMember(const Member& member, Decoder& from, void* value) const {
  if (member.field.read) return member.field.read(from, value);
  if (from.in.isNull()) {
    if (!member.field.alias) reset(member, value);
  } else if (member.group) {
    member.group->read(from, value);
  } else {
    member.field.codec().read(from, memberOf(value, member.field));
  }
}

void Schema::reset(const Member& member, void* value) const {
  if (member.group) {
    for (const Member& inner : member.group->members_) reset(inner, value);
  } else if (member.field.read) {
    doc::Reader null{doc::Tree()};
    Decoder from{null};
    member.field.read(from, value);
  } else {
    member.field.codec().assign(memberOf(value, member.field), memberOf(initial_, member.field));
  }
}

// We list only the fields that scheduling reads, so an unknown one is suspect only if it is close to one of those.
void Schema::reportUnknown(Decoder& from, std::string_view name) const {
  if (name.empty() || name == "apiVersion" || name == "kind") return;
  std::vector<std::string> candidates;
  for (const Member& member : members_) {
    const std::string_view known = member.field.name;
    const bool alike =
        (known[0] | 0x20) == (name[0] | 0x20) && known.size() + 1 >= name.size() && name.size() + 1 >= known.size();
    if (from.strict || alike) candidates.emplace_back(known);
  }
  const std::string guess = didYouMean(nearSpellings(name, candidates, 1));
  if (from.strict) from.in.fail(concat("unknown field", guess));
  // A status has `replicas` too, but no object, template or pod has.
  const auto marksSuchPlace = [](const Member& one) {
    return one.field.name == "metadata" || one.field.name == "containers";
  };
  const bool isStrayCount = name == "replicas" && std::ranges::any_of(members_, marksSuchPlace);
  if (guess.empty() && !complete_ && !isStrayCount && !isOftenMisplaced(name)) return;
  from.remarks.push_back({from.in.origin(), "UnknownField",
                          concat("the field ", goQuoted(name), " is ignored",
                                 guess.empty() ? " in this place; check its indentation" : guess)});
}

bool Schema::omits(const Member& member, const void* value) const {
  const ErasedField& field = member.field;
  if (field.alias) return true;
  if (member.group) return member.group->omitsAll(value);
  if (field.read) return !field.write || field.write(value).isNull();
  return !field.always && field.codec().omits(memberOf(value, field), memberOf(initial_, field));
}

bool Schema::omitsAll(const void* value) const {
  return std::all_of(members_.begin(), members_.end(), [&](const Member& member) { return omits(member, value); });
}

void Schema::writeMembers(doc::Writer& out, const void* value) const {
  for (const Member& member : members_) {
    if (omits(member, value)) continue;
    out.key(member.field.name);
    if (member.group) {
      out.object([&] { member.group->writeMembers(out, value); });
    } else if (member.field.write) {
      out.value(member.field.write(value));
    } else {
      member.field.codec().write(out, memberOf(value, member.field));
    }
  }
}

}  // namespace ksched::load
