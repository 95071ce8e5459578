#include "release/rule.h"

#include <cassert>

#include "base/text.h"

namespace ksched::release {
namespace {

bool namesPatch(std::string_view version) { return split(version, ".").size() == 3; }

Version earliestOf(std::string_view text) {
  Version version = parseVersion(text).value_or(Version{});
  assert(version.minor != 0);
  if (!namesPatch(text)) version.patch = 0;
  return version;
}

}  // namespace

Rule since(std::string_view version) {
  return {[first = earliestOf(version)](Setting& setting) { return setting.version >= first; }};
}

Rule before(std::string_view version) { return !since(version); }

Rule only(std::string_view version) {
  if (!namesPatch(version)) return backportedTo(version);
  return {[exact = earliestOf(version)](Setting& setting) { return setting.version == exact; }};
}

Rule backportedTo(std::string_view version) {
  return {[first = earliestOf(version)](Setting& setting) {
    return setting.version.minor == first.minor && setting.version >= first;
  }};
}

Rule gate(std::string_view name) {
  return {[name](Setting& setting) {
    setting.gatesAsked.insert(name);
    return setting.gates.enabled(name);
  }};
}

Rule operator|(const Rule& a, const Rule& b) {
  return {[a, b](Setting& setting) {
    const bool second = b.holds(setting);  // even if the first holds, its gates are modelled
    return a.holds(setting) || second;
  }};
}

// Put the version first: a gate behind a version that does not hold counts as not modelled there.
Rule operator&(const Rule& a, const Rule& b) {
  return {[a, b](Setting& setting) { return a.holds(setting) && b.holds(setting); }};
}

Rule operator!(const Rule& rule) {
  return {[rule](Setting& setting) { return !rule.holds(setting); }};
}

}  // namespace ksched::release
