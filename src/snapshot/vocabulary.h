#pragma once

#include <string_view>

// What the anonymizer knows of the API. Whatever is not listed is renamed.
namespace ksched::snapshot {

// Words that schedulers look for in names and values.
inline constexpr std::string_view kMeaningfulWords = "default kube system scheduler latest true false yes";

// The field holds a duration, or one of the few values that the API allows, in itself or in all that it holds.
bool holdsNoNames(std::string_view field);
// Its keys are label keys, resource names or the like. `key` tells a map from a struct of the same name.
bool isMapEntry(std::string_view field, std::string_view key);
// Its keys are resource names, and its values quantities.
bool isResourceMap(std::string_view field);

// A whole string that means something to a scheduler, such as system-node-critical.
bool isReservedValue(std::string_view text);
// The annotation's value is a setting, not a name.
bool isSettingAnnotation(std::string_view key, std::string_view value);
// The end of `domain` that belongs to Kubernetes, to a scheduler or to a vendor; empty if there is none.
std::string_view publicPartOf(std::string_view domain);
// Of the keys that those define. Users put words of their own under the same domains.
bool isWordOfPublicKeys(std::string_view word);

}  // namespace ksched::snapshot
